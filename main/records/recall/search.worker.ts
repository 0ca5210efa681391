import { workerData } from 'node:worker_threads'
import { openLeanReader } from '../../base/store/index.ts'
import { serveJobs } from '../../base/workers.ts'
import { createRanking } from './ranking/index.ts'

const jobs = { ...createRanking(openLeanReader(workerData as string)) }

export type SearchJobs = typeof jobs

serveJobs(jobs)
