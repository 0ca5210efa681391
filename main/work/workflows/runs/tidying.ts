import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isMissing } from '../../../base/failures.ts'
import type { Foundation } from '../../../base/foundation.ts'
import { createUnderWay } from '../../../base/under-way.ts'
import { foldersOf, removeFolder } from './folders.ts'
import { runLimits } from './limits.ts'
import type { RunRecord, RunRecords } from './records.ts'

/** Removes what runs leave behind. A failure here is logged, and changes no run's outcome. */
export interface Tidying {
  remove(folder: string): Promise<void>
  forget(run: RunRecord): Promise<void>
  /** Forgets the lone steps that were not to be kept, once their results have waited long enough. */
  sweep(): void
  /** Removes the folders of runs that a crash left unrecorded. No run may be under way. */
  sweepFolders(): void
  idle(): Promise<void>
}

export function createTidying({ home, clock, log }: Foundation, records: RunRecords): Tidying {
  const underWay = createUnderWay()

  function remove(folder: string): Promise<void> {
    return underWay.track(
      removeFolder(folder).catch((error: unknown) => log.failure("removing a run's folder", error)),
    )
  }

  function forget(run: RunRecord): Promise<void> {
    records.remove(run.runId)
    return remove(foldersOf(home, run).root)
  }

  function foldersIn(path: string): string[] {
    try {
      const entries = readdirSync(path, { withFileTypes: true })
      return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name)
    } catch (error) {
      if (!isMissing(error)) log.failure("listing the runs' folders", error)
      return []
    }
  }

  return {
    remove,
    forget,

    sweep() {
      const moment = new Date(clock.now().getTime() - runLimits.unkeptMilliseconds)
      for (const run of records.unkeptBefore(moment.toISOString())) void forget(run)
    },

    sweepFolders() {
      for (const personId of foldersIn(home.runs)) {
        const known = records.idsOf(personId)
        for (const runId of foldersIn(join(home.runs, personId)))
          if (/^[\da-f]{24}$/.test(runId) && !known.has(runId))
            void remove(foldersOf(home, { personId, runId }).root)
      }
    },

    idle: underWay.idle,
  }
}
