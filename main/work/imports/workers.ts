import { createWorker, type WorkerClient } from '../../base/workers.ts'
import type { ImportJobs } from './import.worker.ts'

export type ImportWorker = WorkerClient<ImportJobs>

/** Lends a worker to one import at a time. One is kept a moment, as an import follows its preview. */
export interface Workers {
  take(): ImportWorker
  giveBack(worker: ImportWorker): Promise<void>
  stop(): Promise<void>
}

/** A lent worker holds its place in the files, so it must outlast any wait. */
const longestWaitMs = 2 ** 31 - 1
const spareMs = 10_000

export function createWorkers(): Workers {
  let spare: ImportWorker | undefined
  let expiry: NodeJS.Timeout | undefined

  function takeSpare(): ImportWorker | undefined {
    const taken = spare
    clearTimeout(expiry)
    spare = undefined
    return taken
  }

  const stop = async () => takeSpare()?.stop()

  return {
    stop,
    take: () => takeSpare() ?? createWorker('import', import.meta.url, { idleMs: longestWaitMs }),

    async giveBack(worker) {
      const [closing] = await Promise.allSettled([worker.run('close', undefined)])
      if (spare ?? closing.status === 'rejected') return worker.stop()
      spare = worker
      expiry = setTimeout(() => void stop(), spareMs).unref()
    },
  }
}
