import { workerData } from 'node:worker_threads'
import { type Home, homeAt } from '../../base/home/index.ts'
import { serveJobs } from '../../base/workers.ts'
import type { BackupSummary } from '../../contract/index.ts'
import { createGauge } from './progress.ts'
import { verifyArchive } from './reading.ts'
import type { Source } from './sealing.ts'
import { unpack } from './unpacking.ts'
import { type Order, writeArchive } from './writing.ts'

const gauge = createGauge(workerData as SharedArrayBuffer)

const jobs = {
  write: (order: Order): Promise<void> => writeArchive(order, gauge),

  verify: async (source: Source): Promise<BackupSummary> =>
    (await verifyArchive(source, gauge)).summary,

  async unpack({
    source,
    into,
    home,
  }: {
    source: Source
    into: string
    home: Home
  }): Promise<BackupSummary> {
    const verified = await verifyArchive(source, gauge)
    await unpack(source, verified, into, gauge)
    const { settleIn } = await import('./settling-in.ts')
    await settleIn(homeAt(into), verified.summary, home)
    return verified.summary
  },
}

export type BackupJobs = typeof jobs

serveJobs(jobs)
