import type { Clock } from '../../../base/clock.ts'
import { CroftError } from '../../../contract/index.ts'
import { ServerFault } from '../http/faults.ts'
import type { Progress } from '../../requests.ts'

const usualRetries = 6
const shortestDelayMs = 300
const longestDelayMs = 12_000
const jitter = 0.25
/** Past this, a person would rather hear when to come back than watch a turn wait. */
const longestRetryAfterMs = 120_000

export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  clock: Clock,
  progress: Pick<Progress, 'signal' | 'onStrain' | 'retries' | 'beforeRetry'>,
): Promise<Result> {
  const { retries = usualRetries } = progress

  for (let number = 1; ; number++) {
    progress.signal.throwIfAborted()
    try {
      return await attempt()
    } catch (error) {
      if (!(error instanceof ServerFault && error.passing)) throw error

      const askedMs = askedDelay(error.retryAfter, clock.now())
      if (askedMs > longestRetryAfterMs) throw comeBackLater(error, askedMs, clock.now())
      if (number > retries) throw error

      const delayMs = Math.max(askedMs, backOff(number))
      progress.onStrain({ attempt: number, attempts: retries + 1, delayMs, error: error.toJSON() })
      await clock.sleep(delayMs, progress.signal)
      progress.beforeRetry?.()
    }
  }
}

/** Grows by one factor from the shortest delay, at the first retry, to the longest. */
function backOff(retry: number): number {
  const growth = (longestDelayMs / shortestDelayMs) ** ((retry - 1) / (usualRetries - 1))
  const spread = 1 + jitter * (2 * Math.random() - 1)
  const delay = Math.round(shortestDelayMs * growth * spread)
  return Math.min(longestDelayMs, Math.max(shortestDelayMs, delay))
}

/** Retry-After is a number of seconds or a date. One that is neither asks for nothing. */
function askedDelay(header: string | undefined = '', now: Date): number {
  if (/^\d{1,10}(\.\d+)?$/.test(header)) return Math.ceil(Number(header) * 1000)

  const time = Date.parse(header)
  return Number.isNaN(time) ? 0 : time - now.getTime()
}

function comeBackLater({ code, message }: CroftError, askedMs: number, now: Date): CroftError {
  const when = new Date(now.getTime() + askedMs).toLocaleString('en-GB', {
    dateStyle: 'medium',
    timeStyle: 'long',
  })
  return new CroftError(code, message, {
    remedy: `It asks for no requests until ${when}. Try again then, or choose another model.`,
  })
}
