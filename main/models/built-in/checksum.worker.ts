import { serveJobs } from '../../base/workers.ts'
import { checksum } from './checksum.ts'

const jobs = { checksum }
export type ChecksumJobs = typeof jobs

serveJobs(jobs)
