import { serveJobs } from '../../../base/workers.ts'
import { CroftError } from '../../../contract/index.ts'
import { planAdoption } from './adoption-plan.ts'
import { fetchBranches, listRemote, pushBranches } from './exchange.ts'
import { planMerge } from './merge-plan.ts'

const longestExchangeMs = 10 * 60_000
const underWay = new Map<string, AbortController>()

/** A vault has one exchange at a time, so its folder names it. */
function stoppable<Request extends { folder: string; signal: AbortSignal }, Result>(
  job: (request: Request) => Promise<Result>,
): (request: Omit<Request, 'signal'>) => Promise<Result> {
  return async (request) => {
    const controller = new AbortController()
    const timer = setTimeout(() => controller.abort(), longestExchangeMs)
    underWay.set(request.folder, controller)
    try {
      return await job({ ...request, signal: controller.signal } as Request)
    } finally {
      clearTimeout(timer)
      underWay.delete(request.folder)
    }
  }
}

const jobs = {
  list: stoppable(listRemote),
  fetch: stoppable(fetchBranches),
  push: stoppable(pushBranches),
  planMerge,
  planAdoption,
  stop: (folder: string): void =>
    underWay.get(folder)?.abort(new CroftError('interrupted', 'The sync was stopped.')),
}

export type ReplicaJobs = typeof jobs

serveJobs(jobs)
