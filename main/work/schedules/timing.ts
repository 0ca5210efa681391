import { Cron } from 'croner'
import cronstrue from 'cronstrue'
import { messageOf } from '../../base/failures.ts'
import { excerpt, plural } from '../../base/text.ts'
import { CroftError, type Timing, type TimingInput } from '../../contract/index.ts'
import { describeMoment, momentFromIso, momentFromWords, zoneNamed } from './moments.ts'

export interface Timed {
  timing: Timing
  timeZone: string
}

const ways = ['at', 'when', 'everySeconds', 'cron'] as const
/** A script's time may pass on its way here, and counts as missed. A person's words mean the future. */
const mostPastMs = { at: 86_400_000, when: 60_000 }
const units = [
  ['week', 604_800],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const

export function namesTiming(input: TimingInput): boolean {
  return ways.some((way) => input[way] !== undefined)
}

export async function readTiming(input: TimingInput, now: Date): Promise<Timed> {
  const given = ways.filter((way) => input[way] !== undefined)
  if (given.length !== 1) {
    const fault = given.length === 0 ? 'none' : given.join(' and ')
    throw new CroftError('invalid_input', `A schedule takes one timing, and has ${fault}.`, {
      remedy: 'Give one of at, when, everySeconds and cron.',
    })
  }

  const timeZone = zoneNamed(input.timeZone)
  const { at, when = '', everySeconds, cron } = input
  if (everySeconds !== undefined) return { timing: { everySeconds }, timeZone }
  if (cron !== undefined) return { timing: { cron: checkedCron(cron, timeZone, now) }, timeZone }

  const moment =
    at === undefined ? await momentFromWords(when, now, timeZone) : momentFromIso(at, timeZone)
  if (now.getTime() - moment.getTime() > mostPastMs[at === undefined ? 'when' : 'at']) {
    throw new CroftError('invalid_input', `${describeMoment(moment, timeZone)} has passed.`, {
      remedy: `It is now ${describeMoment(now, timeZone)}.`,
    })
  }
  // Stored times are compared as text, which holds for years of four digits.
  if (!(moment.getUTCFullYear() < 3000))
    throw new CroftError('invalid_input', 'That is too far ahead.')
  return { timing: { at: moment.toISOString() }, timeZone }
}

const cronOf = (line: string, timezone: string) => new Cron(line, { timezone, mode: '5-part' })

function checkedCron(text: string, timeZone: string, now: Date): string {
  const line = text.trim().replace(/\s+/g, ' ')
  try {
    // The library would take these for a date, and for a line with seconds.
    if (line.includes(':') || !/^(@\w+|\S+( \S+){4})$/.test(line))
      throw new Error('it does not have five fields')
    if (!cronOf(line, timeZone).nextRun(now)) throw new Error('its time never comes')
    describeCron(line)
    return line
  } catch (cause) {
    const why = messageOf(cause).replace(/^(CronPattern|Error): |\.$/g, '')
    throw new CroftError('invalid_input', `"${excerpt(line, 60)}" is no cron line: ${why}.`, {
      remedy: 'Give the minute, hour, day, month and weekday, as in "30 7 * * MON-FRI".',
      cause,
    })
  }
}

/** When a schedule that begins now first runs. A single time may have passed already. */
export function firstRun(timed: Timed, now: Date): Date | undefined {
  return 'at' in timed.timing ? new Date(timed.timing.at) : runAfter(timed, now, now)
}

/** The first run after `now`, so all that were missed count as one. An interval keeps in step with `due`. */
export function runAfter({ timing, timeZone }: Timed, due: Date, now: Date): Date | undefined {
  if ('at' in timing) return undefined
  if ('cron' in timing) return cronOf(timing.cron, timeZone).nextRun(now) ?? undefined

  const stepMs = timing.everySeconds * 1000
  const steps = Math.floor((now.getTime() - due.getTime()) / stepMs) + 1
  return new Date(due.getTime() + steps * stepMs)
}

export function runsFrom(timed: Timed, first: Date | undefined, count: number): Date[] {
  if (!first) return []
  return count === 1
    ? [first]
    : [first, ...runsFrom(timed, runAfter(timed, first, first), count - 1)]
}

/** The least time between its next runs. Infinite for a single time. */
export function leastGapMs(timed: Timed, now: Date): number {
  const times = runsFrom(timed, firstRun(timed, now), 4).map((run) => run.getTime())
  return Math.min(...times.slice(1).map((time, at) => time - (times[at] ?? 0)))
}

/** More often than daily. A day on which the clocks change has only 23 hours. */
export function isFrequent(timed: Timed, now: Date): boolean {
  return leastGapMs(timed, now) < 22 * 3_600_000
}

export function describeTiming({ timing, timeZone }: Timed): string {
  const zone = timeZone === zoneNamed(undefined) ? '' : ` (${timeZone})`
  if ('at' in timing) return `Once, on ${describeMoment(new Date(timing.at), timeZone)}${zone}`
  if ('cron' in timing) return describeCron(timing.cron) + zone

  const seconds = timing.everySeconds
  const [unit, size] = units.find(([, each]) => seconds % each === 0) ?? ['second', 1]
  return `Every ${seconds === size ? unit : plural(seconds / size, unit)}`
}

function describeCron(line: string): string {
  return cronstrue
    .toString(line, { use24HourTimeFormat: true, verbose: true })
    .replace(/, every hour(, every day)?/, '')
    .replace(/^(At [^,]+), only on /, '$1, every ')
}
