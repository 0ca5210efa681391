import { serveJobs } from '../../../base/workers.ts'
import { pageText } from './page-text.ts'

const jobs = { read: pageText }
export type PageJobs = typeof jobs

serveJobs(jobs)
