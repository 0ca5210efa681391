import { workerData } from 'node:worker_threads'
import { openReader } from '../../base/store/index.ts'
import { serveJobs } from '../../base/workers.ts'
import { createRanking } from './ranking/index.ts'

const jobs = { ...createRanking(openReader(workerData as string)) }

export type SearchJobs = typeof jobs

serveJobs(jobs)
