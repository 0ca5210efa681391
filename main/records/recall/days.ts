import { localDay } from '../../base/clock.ts'

const dayMs = 86_400_000

/** Days since 1970. The month counts from 1, and may overflow as in `Date.UTC`. */
export function dayNumber(year: number, month: number, day: number): number {
  return Date.UTC(year, month - 1, day) / dayMs
}

export const dayOfMoment = (moment: Date): number => Date.parse(localDay(moment)) / dayMs

export const writtenDay = (day: number): string => new Date(day * dayMs).toISOString().slice(0, 10)

const months = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const monthName = `(?<month>${months.join('|')})[a-z]{0,6}\\.?`
const dayInMonth = '(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?'
const year = '(?<year>(?:19|20)\\d\\d)'

/** 5/8/2023 is left out, since it means two different days. */
const forms = [
  `${year}[-/._年](?<month>\\d\\d?)[-/._月](?<day>\\d\\d?)`,
  `${dayInMonth}[ -](?:of )?${monthName},?[ -]${year}`,
  `${monthName} ${dayInMonth},? ${year}`,
].map((form) => new RegExp(`(?<!\\d)${form}(?!\\d)`, 'i'))

/** The first whole date in a short text. It runs on every write, where a full parser is too slow. */
export function dateIn(text: string): number | undefined {
  if (!/(19|20)\d\d/.test(text)) return undefined

  for (const form of forms) {
    const { year, month = '', day } = form.exec(text)?.groups ?? {}
    const monthNumber = Number(month) || months.indexOf(month.toLowerCase()) + 1
    if (monthNumber >= 1 && monthNumber <= 12 && Number(day) >= 1 && Number(day) <= 31) {
      return dayNumber(Number(year), monthNumber, Number(day))
    }
  }
  return undefined
}
