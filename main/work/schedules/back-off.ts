import type { ScheduleNeeds } from './needs.ts'
import type { Stored } from './stored.ts'
import { isFrequent, leastGapMs } from './timing.ts'

/** So many runs keep their times while nobody answers. */
export const runsBeforeBackOff = 4

const hourMs = 3_600_000
const longestRestMs = 7 * 24 * hourMs

/** Only what costs a request and comes more often than daily is ever thinned out. */
export function canBackOff(schedule: Stored, now: Date): boolean {
  return schedule.kind === 'prompt' && schedule.backsOff && isFrequent(schedule, now)
}

export function unansweredRuns({ wasHereSince }: ScheduleNeeds, schedule: Stored): number {
  const { personId, firedAt, unanswered } = schedule
  return firedAt === null || unanswered === 0 || wasHereSince(personId, firedAt) ? 0 : unanswered
}

/** The end of its rest, if it is resting. Each rest is twice as long as the last. */
export function restsUntil(needs: ScheduleNeeds, schedule: Stored): Date | undefined {
  const now = needs.clock.now()
  const rests = unansweredRuns(needs, schedule) - runsBeforeBackOff
  if (rests < 0 || schedule.firedAt === null || !canBackOff(schedule, now)) return undefined

  const firstMs = Math.max(hourMs, 2 * leastGapMs(schedule, now))
  // A run begins a moment after its time, which must not cost it a whole step.
  const restMs = Math.min(longestRestMs, firstMs * 2 ** rests) - 30_000
  const end = new Date(Date.parse(schedule.firedAt) + restMs)
  return end > now ? end : undefined
}
