import type { Handlers } from '../../base/caller.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import { snapshotsOf } from '../../base/store/index.ts'
import { type BackupStatus, type BackupSummary, CroftError } from '../../contract/index.ts'
import { fullPath } from '../../records/household/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import { checkupsOf } from './checkups.ts'
import { createDaily } from './daily.ts'
import { admitArchive, admitDestination, archivesAt } from './places.ts'
import { dropRestore, homesSetAside, prepareRestore, waitingRestore } from './restoring.ts'
import { createShelf } from './shelf.ts'
import { createTasks } from './tasks.ts'

export { restoreClosedHome } from './closed-home.ts'
export { finishRestore } from './restoring.ts'

export interface Backups extends Lifecycle {
  handlers: Handlers<`backups.${string}`>
  /** The backups that Croft made between two moments and that may still exist, oldest first. */
  madeBetween(from: Date, to: Date): Promise<{ path: string; at: string }[]>
}

/** A timer sleeps with the machine, so the clock is looked at this often instead. */
const roundMs = 60_000

export function createBackups(needs: HouseholdNeeds): Backups {
  const { home, store, events, people, clock, log, restraint } = needs
  const announce = () => events.announce(people.owner().person.id, { type: 'backups.changed' })
  const tasks = createTasks(announce)
  const shelf = createShelf(needs)
  const daily = createDaily(needs, shelf)
  let rounds: NodeJS.Timeout | undefined
  let round = Promise.resolve()
  let isClosed = false

  const start: typeof tasks.start = (task, work) => {
    if (isClosed) throw new CroftError('runtime_unavailable', 'Croft is closing.')
    return tasks.start(task, work)
  }

  const startDaily = () => start('daily', (porter) => daily.run(porter))

  async function backUpIfDue(): Promise<void> {
    const isDue = () => !isClosed && !tasks.status().running && daily.isDue()
    try {
      if (!isDue()) return
      await restraint.informed()
      if (isDue() && !restraint.reason()) void startDaily()
    } catch (error) {
      log.failure('starting the daily backup', error)
    }
  }

  async function status(): Promise<BackupStatus> {
    const setAside = (await homesSetAside(home)).map(({ path }) => path)
    const waiting = await waitingRestore(home)
    return {
      backups: shelf.list(),
      daily: daily.status(),
      ...tasks.status(),
      waiting,
      setAside,
      snapshots: snapshotsOf(home),
    }
  }

  return {
    recover: () => shelf.clearUp(),
    idle: () => round.then(() => tasks.idle()),
    check: async () => checkupsOf(await status(), clock.now()),

    startUpkeep() {
      const look = () => void (round = backUpIfDue())
      rounds ??= setInterval(look, roundMs).unref()
      look()
    },

    /** A backup under way has a copy of their rows, and would meet their folders half gone. */
    async dismiss() {
      const task = tasks.status().running?.task
      if (task !== 'backup' && task !== 'daily') return
      await tasks.cancel()
      daily.forgetAttempt()
    },

    async close() {
      isClosed = true
      clearInterval(rounds)
      await tasks.cancel()
    },

    async madeBetween(from, to) {
      const archives = store.all<{ path: string; at: string }>('SELECT path, at FROM backups')
      return [...archives, ...(await homesSetAside(home))]
        .filter(({ at }) => at >= from.toISOString() && at <= to.toISOString())
        .sort((one, other) => one.at.localeCompare(other.at))
    },

    handlers: {
      'backups.status': status,

      async 'backups.create'({ folder: chosen, passphrase, wait }) {
        const folder = await admitDestination(needs, fullPath(chosen))
        return outcomeOf(
          start('backup', (porter) => shelf.make({ folder, kind: 'manual', passphrase }, porter)),
          wait,
        )
      },

      async 'backups.setDaily'({ folder, keep, passphrase, wait }) {
        tasks.requireFree()
        await daily.set(await admitDestination(needs, fullPath(folder)), keep, passphrase)
        return outcomeOf(startDaily(), wait)
      },

      'backups.runDaily'({ wait }) {
        if (daily.isOn()) return outcomeOf(startDaily(), wait)
        throw new CroftError('not_found', 'Daily backups are off.', {
          remedy: 'Set them up first.',
        })
      },

      'backups.find': async ({ path }) => ({ archives: await archivesAt(needs, fullPath(path)) }),

      async 'backups.stopDaily'() {
        if (tasks.status().running?.task === 'daily') await tasks.cancel()
        await daily.stop()
        announce()
        return {}
      },

      async 'backups.verify'({ path: given, passphrase, wait }) {
        const path = await admitArchive(needs, fullPath(given))
        const source = { path, passphrase: passphrase ?? (await daily.passphraseOf(path)) }
        return outcomeOf(
          start('verify', (porter) => shelf.verify(source, porter)),
          wait,
        )
      },

      async 'backups.restore'({ path: given, passphrase, replace, wait }, { person }) {
        const path = await admitArchive(needs, fullPath(given))
        if (!replace && people.isNamed(person.id)) {
          throw new CroftError(
            'already_exists',
            'This home is in use, and a restore takes its place.',
            {
              remedy: 'Pass "replace" to have it set aside.',
            },
          )
        }
        const source = { path, passphrase: passphrase ?? (await daily.passphraseOf(path)) }
        return outcomeOf(
          start('restore', (porter) => prepareRestore(home, source, porter)),
          wait,
        )
      },

      async 'backups.cancel'() {
        const task = tasks.status().running?.task
        await tasks.cancel()
        if (task === undefined || task === 'restore') await dropRestore(home)
        announce()
        return {}
      },
    },
  }
}

async function outcomeOf(
  task: Promise<BackupSummary>,
  wait: boolean,
): Promise<{ backup?: BackupSummary }> {
  return wait ? { backup: await task } : {}
}
