import { join } from 'node:path'
import { toCroftError } from '../../../base/failures.ts'
import { agentHomeOf } from '../../../base/home/index.ts'
import { cutLog } from '../../../base/log.ts'
import { createQueue } from '../../../base/queue.ts'
import { removeTree } from '../../../base/remove-tree.ts'
import { CroftError } from '../../../contract/index.ts'
import { endWork } from '../../end-work.ts'
import type { HouseholdNeeds } from '../../needs.ts'
import { agentIdsOf, deleteRows, dropQuestions, type Leaver, leaversIn } from './rows.ts'
import { eraseSecrets } from './secrets.ts'
import { removeSnapshots, scrubDatabase } from './traces.ts'

export { agentIdsOf, markLeaving } from './rows.ts'

/** Erases people who are marked as leaving, one at a time. Every step can safely be done again. */
export interface Eraser {
  erase(personId: string): Promise<void>
  /** Nobody waits for these, so a failure is logged. */
  eraseAll(): Promise<void>
  idle(): Promise<void>
}

export function createEraser(
  needs: HouseholdNeeds,
  stopExport: (personId: string) => Promise<void>,
): Eraser {
  const { store, home, door, wall, keys, log } = needs
  const queue = createQueue()

  // Actions and the inbox recover before `eraseAll` is called.
  for (const { person } of leaversIn(store)) dropQuestions(needs, person.id)

  async function stopWork(leaver: Leaver): Promise<void> {
    await stopExport(leaver.person.id)
    await endWork(needs, leaver)
    for (const feature of needs.lifecycles()) await feature.dismiss?.(leaver.person.id)
  }

  async function removeFolders({ person }: Leaver): Promise<void> {
    await wall.dismiss(person.id)
    await door.erasure.release(person.id)

    for (const { name, folder, discarded } of door.erasure.placesOf(person.id)) {
      const agentFolders = [join(home.workspaces, name), agentHomeOf(home, { vault: name })]
      for (const path of [folder, discarded, ...agentFolders, wall.folderOf(name)])
        await removeTree(path)
    }
    await removeTree(join(home.runs, person.id))
    for (const agentId of agentIdsOf(store, person.id)) await keys.destroy(agentId)
  }

  async function removeTraces({ person, since }: Leaver): Promise<void> {
    await removeSnapshots(home, person.id)
    cutLog(home.log, since)
    await door.erasure.purgeWords()
    await scrubDatabase(store)
    store.run('DELETE FROM people WHERE id = ?', person.id)
  }

  /** Rows outlast the files that they name. Until they go, nobody else can be given those names. */
  async function carryOut(leaver: Leaver): Promise<void> {
    await step(leaver, 'stopping their work', stopWork)
    const refusal = await step(leaver, 'deleting their keys', () => eraseSecrets(needs, leaver))
    await step(leaver, 'removing their folders', removeFolders)
    await step(leaver, 'deleting their records', () => deleteRows(needs, leaver))
    await step(leaver, 'clearing the database of traces', removeTraces)

    if (!refusal) return
    const message = `The things of ${leaver.person.name} are erased, but for keys in the system's keychain, which could not be reached.`
    const remedy = 'Delete those entries of "Croft" by hand, or have the keys revoked.'
    throw new CroftError(refusal.code, message, { remedy })
  }

  function erase(personId: string): Promise<void> {
    return queue.run(async () => {
      const leaver = leaversIn(store).find(({ person }) => person.id === personId)
      if (leaver) await carryOut(leaver)
    })
  }

  return {
    erase,
    async eraseAll() {
      const erasures = leaversIn(store).map(({ person }) =>
        erase(person.id).catch((error: unknown) => log.failure('erasing a person', error)),
      )
      await Promise.all(erasures)
    },
    idle: () => queue.drained(),
  }
}

async function step<Result>(
  leaver: Leaver,
  doing: string,
  work: (leaver: Leaver) => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work(leaver)
  } catch (cause) {
    const { code, message } = toCroftError(cause)
    // The system's own words would name a file of theirs to whoever is removing them.
    const fault = message.replace(/, \w+ '.*'/, '')
    throw new CroftError(
      code,
      `Erasing the things of ${leaver.person.name} stopped at ${doing}. ${fault}`,
      {
        remedy: 'Nobody can open them meanwhile. Mend that, and Croft finishes at its next start.',
      },
    )
  }
}
