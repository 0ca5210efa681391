import { serveJobs } from '../../base/workers.ts'
import { findTraces } from './traces.ts'

const jobs = { find: findTraces }

export type TraceJobs = typeof jobs

serveJobs(jobs)
