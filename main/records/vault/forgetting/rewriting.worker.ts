import { serveJobs } from '../../../base/workers.ts'
import { rewriteHistory } from './rewrite.ts'
import { sweepRepository } from './sweep.ts'
import { linesOfRevisions } from './wording.ts'

const jobs = { lines: linesOfRevisions, rewrite: rewriteHistory, sweep: sweepRepository }

export type RewritingJobs = typeof jobs

serveJobs(jobs)
