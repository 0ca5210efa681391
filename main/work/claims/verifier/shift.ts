import { CroftError } from '../../../contract/index.ts'

/** The time for which the verifier is at work: until Croft closes or claims are switched off. */
export interface Shift {
  /** Returns the signal that `end` aborts. */
  begin(): AbortSignal
  run<Result>(job: (signal: AbortSignal) => Promise<Result>): Promise<Result>
  end(): void
  idle(): Promise<void>
}

export function createShift(): Shift {
  const jobs = new Set<Promise<unknown>>()
  let controller = new AbortController()

  return {
    begin() {
      if (controller.signal.aborted) controller = new AbortController()
      return controller.signal
    },

    async run(job) {
      const result = job(controller.signal)
      jobs.add(result)
      try {
        return await result
      } finally {
        jobs.delete(result)
      }
    },

    end() {
      const cause = 'Checking was broken off, as Croft is closing or claims were switched off.'
      controller.abort(new CroftError('interrupted', cause))
    },

    async idle() {
      while (jobs.size > 0) await Promise.allSettled(jobs)
    },
  }
}
