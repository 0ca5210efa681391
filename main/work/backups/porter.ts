import { createWorker, type WorkerClient } from '../../base/workers.ts'
import { CroftError } from '../../contract/index.ts'
import type { BackupJobs } from './backups.worker.ts'
import { createGauge, type Gauge } from './progress.ts'

/** The thread that does one task's heavy work. */
export interface Porter {
  run: WorkerClient<BackupJobs>['run']
  progress: Gauge['read']
  /** Ends the thread for good. What it was doing fails as `interrupted`, once it writes no more. */
  stop(): Promise<void>
}

export function createPorter(): Porter {
  const gauge = createGauge()
  const worker = createWorker<BackupJobs>('backups', import.meta.url, { data: gauge.memory })
  let stopping: Promise<void> | undefined

  return {
    run(job, input) {
      if (stopping) return Promise.reject(stopped())
      return worker.run(job, input).catch(async (error: unknown) => {
        await stopping
        throw stopping ? stopped() : error
      })
    },
    progress: () => gauge.read(),
    stop: () => (stopping ??= worker.stop()),
  }
}

function stopped(): CroftError {
  return new CroftError(
    'interrupted',
    'It was stopped before it was done, and nothing was changed.',
  )
}
