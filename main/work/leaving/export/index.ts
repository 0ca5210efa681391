import type { Caller, Handlers } from '../../../base/caller.ts'
import { newId } from '../../../base/ids.ts'
import { createWorker, type WorkerClient } from '../../../base/workers.ts'
import { CroftError, type Output, type Parsed } from '../../../contract/index.ts'
import type { HouseholdNeeds } from '../../needs.ts'
import type { ExportJobs } from './export.worker.ts'
import { planExport } from './plan.ts'

/**
 * An archive is made as its pieces are asked for, and is never on the home's disk. Croft writes it
 * nowhere, so nobody gains a way to write to a path.
 */
export interface Exports {
  handlers: Handlers<'people.export'>
  stop: (personId: string) => Promise<void>
  close(): Promise<void>
}

interface Export {
  fileName: string
  worker: WorkerClient<ExportJobs>
  /** Good for one piece, so that a lost or repeated reply cannot leave a hole in the archive. */
  next?: string
}

/** An export whose next piece is not asked for within this is dropped. */
const patienceMs = 60_000

export function createExports(needs: HouseholdNeeds): Exports {
  const underWay = new Map<string, Export>()

  async function stop(personId: string, running = underWay.get(personId)): Promise<void> {
    if (underWay.get(personId) === running) underWay.delete(personId)
    await running?.worker.stop()
  }

  /** A person has one at a time, and the newer wins. */
  async function begin(caller: Caller, wanted: Parsed<'people.export'>): Promise<Export> {
    const plan = await planExport(needs, caller, wanted)
    const options = { data: plan, idleMs: patienceMs }
    const worker = createWorker<ExportJobs>('export', import.meta.url, options)
    const begun = { fileName: `${plan.title}.tar.gz`, worker }

    const earlier = underWay.get(caller.person.id)
    underWay.set(caller.person.id, begun)
    await earlier?.worker.stop()
    return begun
  }

  function resume({ person }: Caller, cursor: string): Export {
    const running = underWay.get(person.id)
    if (running?.next !== cursor) throw noSuchExport()
    running.next = undefined
    return running
  }

  async function nextPiece(caller: Caller, running: Export, isFirst: boolean) {
    const piece = await running.worker.run('piece', { isFirst })
    if (!piece) throw noSuchExport()
    if (piece.summary) await stop(caller.person.id, running)
    else running.next = newId()
    return { fileName: running.fileName, ...piece, next: running.next }
  }

  return {
    stop,
    async close() {
      await Promise.all([...underWay.keys()].map((personId) => stop(personId)))
    },

    handlers: {
      async 'people.export'(input, caller): Promise<Output<'people.export'>> {
        const { cursor } = input
        const running = cursor ? resume(caller, cursor) : await begin(caller, input)
        try {
          return await nextPiece(caller, running, !cursor)
        } catch (error) {
          await stop(caller.person.id, running)
          throw error
        }
      },
    },
  }
}

function noSuchExport(): CroftError {
  return new CroftError('not_found', 'You have no export that goes on from there.', {
    remedy: 'Start again. An export ends after a minute of waiting, or when you start another.',
  })
}
