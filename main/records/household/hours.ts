import { localMinute } from '../../base/clock.ts'
import {
  capitalised,
  CroftError,
  type Hours,
  type Weekday,
  weekdays,
} from '../../contract/index.ts'

/** Why nothing may be used at that moment; undefined within the hours. It goes by the wall clock. */
export function closedBy(hours: Hours | null, now: Date): CroftError | undefined {
  if (hours === null || isWithinHours(hours, now)) return undefined

  const opening = nextOpening(hours, now)
  return opening === undefined
    ? new CroftError(
        'outside_hours',
        'It is time for a break: no hours are set for you just now.',
        {
          remedy: 'Ask an adult. You can still read your conversations and notes.',
        },
      )
    : new CroftError('outside_hours', `It is time for a break, and you can go on ${opening}.`, {
        remedy: 'Until then you can still read your conversations and notes.',
      })
}

const timeOf = (moment: Date) => localMinute(moment).slice(11)

/** `getDay` counts from Sunday, and `weekdays` from Monday. */
function dayAfter(moment: Date, days: number): Weekday {
  return weekdays[(moment.getDay() + 6 + days) % 7] ?? 'sunday'
}

function isWithinHours(hours: Hours, now: Date): boolean {
  const time = timeOf(now)
  const [today, yesterday] = [hours[dayAfter(now, 0)], hours[dayAfter(now, 6)]]

  if (yesterday && yesterday.until <= yesterday.from && time < yesterday.until) return true
  if (!today || time < today.from) return false
  return today.until <= today.from || time < today.until
}

function nextOpening(hours: Hours, now: Date): string | undefined {
  for (let days = 0; days <= weekdays.length; days++) {
    const day = dayAfter(now, days)
    const span = hours[day]
    if (!span || (days === 0 && span.from <= timeOf(now))) continue

    const when = ['today', 'tomorrow'][days] ?? `next ${capitalised(day)}`
    return `${when} at ${span.from}`
  }
  return undefined
}
