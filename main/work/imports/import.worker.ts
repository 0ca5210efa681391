import { serveJobs } from '../../base/workers.ts'
import type { Batch } from './reading/finds.ts'
import { createReader, type Reader } from './reading/reader.ts'
import { survey } from './reading/survey.ts'
import type { OpenZips } from './reading/zips.ts'

const zips: OpenZips = []
let reader: Reader | undefined

const jobs = {
  async open({ location, now }: { location: string; now: string }): Promise<void> {
    reader = createReader(await survey(location, zips), now)
  },
  next(stage: keyof Reader): Promise<Batch> {
    if (!reader) throw new Error('no import is open')
    return reader[stage]()
  },
  close(_nothing: undefined): void {
    for (const zip of zips.splice(0)) zip.close()
    reader = undefined
  },
}

export type ImportJobs = typeof jobs

serveJobs(jobs)
