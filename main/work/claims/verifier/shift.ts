import { CroftError } from '../../../contract/index.ts'

/** The time for which the verifier is at work: until Croft closes or claims are switched off. */
export interface Shift {
  /** Returns the signal that `end` aborts. */
  begin(): AbortSignal
  run<Result>(personId: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result>
  /** Aborts one person's jobs, and resolves when they have ended. */
  breakOff(personId: string): Promise<void>
  end(): void
  idle(): Promise<void>
}

interface Job {
  personId: string
  stop: AbortController
  result: Promise<unknown>
}

const brokenOff = (why: string) =>
  new CroftError('interrupted', `Checking was broken off, as ${why}.`)

export function createShift(): Shift {
  const jobs = new Set<Job>()
  let controller = new AbortController()

  return {
    begin() {
      if (controller.signal.aborted) controller = new AbortController()
      return controller.signal
    },

    async run(personId, work) {
      const stop = new AbortController()
      const job = {
        personId,
        stop,
        result: work(AbortSignal.any([controller.signal, stop.signal])),
      }
      jobs.add(job)
      try {
        return await job.result
      } finally {
        jobs.delete(job)
      }
    },

    async breakOff(personId) {
      const theirs = [...jobs].filter((job) => job.personId === personId)
      for (const { stop } of theirs) stop.abort(brokenOff("its person's work was stopped"))
      await Promise.allSettled(theirs.map(({ result }) => result))
    },

    end: () => controller.abort(brokenOff('Croft is closing or claims were switched off')),

    async idle() {
      while (jobs.size > 0) await Promise.allSettled([...jobs].map(({ result }) => result))
    },
  }
}
