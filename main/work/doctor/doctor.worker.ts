import { damageTo } from '../../base/store/index.ts'
import { serveJobs } from '../../base/workers.ts'

const jobs = { damageTo }

export type DoctorJobs = typeof jobs

serveJobs(jobs)
