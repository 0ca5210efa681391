import type { ParsedComponents, ParsedResult } from 'chrono-node'
import { dateIn, dayNumber } from '../days.ts'

/** From one day to another, both included. */
export interface Period {
  from: number
  to: number
}

/** People tell of a thing in the days after it more often than in the days before. */
const fadingDays = { before: 3, after: 10 }
/** "In June" may be any June. */
const yearsBack = 10

/** The parser takes "second", "now" and "sat" for times, so it is only asked about these. */
const dateWords = new RegExp(
  `\\b(${[
    '(19|20)\\d\\d|yesterday|today|tonight|ago|(mon|tues|wednes|thurs|fri|satur|sun)day',
    '(last|this|past) (night|morning|week|weekend|month|year)',
    'january|february|march|april|(in|of|last|\\d) may|may \\d+|june|july|august',
    '(septem|octo|novem|decem)ber|(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\.? \\d+',
  ].join('|')})\\b`,
  'i',
)
const longestQuery = 500

export async function periodsIn(query: string, now: Date): Promise<Period[]> {
  const text = query.slice(0, longestQuery)
  if (!dateWords.test(text)) return []

  const { casual } = await import('chrono-node/en')
  const read = casual.parse(text, now).filter((result) => dateWords.test(`in ${result.text}`))
  if (read.length > 0) return read.flatMap((result) => periodsOf(result, now))

  const day = dateIn(text)
  if (day !== undefined) return [{ from: day, to: day }]
  const year = /\b(?:in|of|during|from) ((?:19|20)\d\d)\b/i.exec(text)?.[1]
  return year === undefined ? [] : [wholeYear(Number(year))]
}

function periodsOf({ start, end, text }: ParsedResult, now: Date): Period[] {
  const lacksYear = start.isCertain('month') && !start.isCertain('year')
  const years = lacksYear
    ? Array.from({ length: yearsBack }, (_, back) => now.getFullYear() - back)
    : [undefined]
  return years.map((year) => ({
    from: spanOf(start, text, year).from,
    to: spanOf(end ?? start, text, year).to,
  }))
}

function spanOf(moment: ParsedComponents, text: string, inYear?: number): Period {
  const year = inYear ?? moment.get('year') ?? 0
  const month = moment.get('month') ?? 1
  const day = dayNumber(year, month, moment.get('day') ?? 1)

  if (/week(?!end)/i.test(text)) return { from: day - 4, to: day + 6 }
  if (/year/i.test(text)) return wholeYear(year)
  if (/month/i.test(text) || (moment.isCertain('month') && !moment.isCertain('day'))) {
    return { from: dayNumber(year, month, 1), to: dayNumber(year, month + 1, 0) }
  }
  // Memory holds the past, so a bare "Friday" is also the one that has been.
  return { from: moment.isCertain('day') || /last/i.test(text) ? day : day - 7, to: day }
}

const wholeYear = (year: number): Period => ({
  from: dayNumber(year, 1, 1),
  to: dayNumber(year, 12, 31),
})

/** 1 inside a period, and fading to 0 outside it. */
export function timeliness(day: number, periods: Period[]): number {
  const distances = periods.map(({ from, to }) =>
    Math.max((from - day) / fadingDays.before, (day - to) / fadingDays.after, 0),
  )
  return Math.exp(-Math.min(...distances))
}
