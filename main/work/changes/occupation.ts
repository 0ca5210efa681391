import type { Foundation } from '../../base/foundation.ts'
import { CroftError, type ProjectChange } from '../../contract/index.ts'
import type { StoredChange } from './shelf.ts'

export type Working = ProjectChange['working']

/** One thing is done to a change at a time. A second is refused, since the first may take minutes. */
export interface Occupation {
  during<Result>(
    change: StoredChange,
    working: Working,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result>
  of(change: StoredChange): Working
  /** Resolves when that work has ended. */
  stop(which: (change: StoredChange) => boolean): Promise<void>
}

interface Job {
  change: StoredChange
  working: Working
  stopper: AbortController
  ended: Promise<void>
}

export function createOccupation({ events }: Foundation): Occupation {
  const jobs = new Map<string, Job>()

  return {
    of: ({ id }) => jobs.get(id)?.working ?? null,

    async during(change, working, work) {
      const other = jobs.get(change.id)
      if (other) {
        throw new CroftError('busy', `Croft is still ${other.working ?? 'at work'} there.`, {
          remedy: 'Wait for that, or stop it.',
        })
      }

      const [stopper, ending] = [new AbortController(), Promise.withResolvers<undefined>()]
      const announce = () =>
        working && events.announce(change.person.person.id, { type: 'changes.changed' })
      jobs.set(change.id, { change, working, stopper, ended: ending.promise })
      announce()
      try {
        return await work(stopper.signal)
      } finally {
        jobs.delete(change.id)
        ending.resolve(undefined)
        announce()
      }
    },

    async stop(which) {
      const chosen = [...jobs.values()].filter(({ change }) => which(change))
      for (const { stopper } of chosen)
        stopper.abort(new CroftError('interrupted', 'That was stopped before it was done.'))
      await Promise.all(chosen.map(({ ended }) => ended))
    },
  }
}
