import type { Span } from '../../wording/index.ts'
import { hourPattern, numberOf, numberPattern, ordinalPattern, unitOf } from './amounts.ts'

// The times, dates, amounts and codes of a clause, in a form in which two can be compared.

export interface Value extends Span {
  /** "time", "date", "weekday", "code", "rank", "age", a dimension, or "number" without a unit. */
  kind: string
  /** Two values differ if a part that both have differs. "3 March" has no year. */
  parts?: (number | string | undefined)[]
  /** What an amount may be, in its dimension's first unit. "At least 5" has no upper end. */
  range?: [low: number, high: number]
  /** The size of the unit that it is written in. */
  unit?: number
}

type Reading = Omit<Value, keyof Span>
type Groups = Partial<Record<string, string>>
type Reader = [sign: RegExp, pattern: RegExp, read: (groups: Groups, before: string) => Reading[]]

const months = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const month = `(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\b`
const day = `(?<day>${ordinalPattern}|\\d{1,2})\\b`
const year = String.raw`(?:,? (?<year>\d{4})\b)?`
const weekdays = 'mon tue wed thu fri sat sun'.split(' ')
const weekday = `(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|wed|thu|thurs|fri)\\b`
const half = String.raw` ?(?<half>[ap])\.?m\b|(?: o['’]clock)? (?:in the |at )(?<daytime>morning|afternoon|evening|night)`

const digit = /\d/
const anyMonth = new RegExp(`\\b${month}`)
const anyNumber = new RegExp(`\\d|\\b(?:${numberPattern}|once|twice|noon|midday|midnight)`)
const anyOrdinal = new RegExp(`\\b${ordinalPattern}`)

function whole(pattern: string): RegExp {
  return new RegExp(String.raw`(?<![a-z\d_])(?:${pattern})`, 'g')
}

/** In order: what one has read, no later one reads again. */
const readers: Reader[] = [
  [digit, whole(String.raw`(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)\b`), dateOf],
  [digit, whole(String.raw`(?<a>\d\d?)[/.](?<b>\d\d?)[/.](?<year>\d{4})\b`), eitherDate],
  [/@/, whole(String.raw`(?<code>[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)`), codeOf],
  [digit, whole(String.raw`v?(?<code>\d+(?:\.\d+){2,})|v(?<short>\d+(?:\.\d+)?)\b`), versionOf],
  [
    digit,
    whole(
      String.raw`(?<code>\+?\(?\d{2,5}\)?(?:[ -]\d{2,6}){2,4}|0\d{2,}[ -]\d{3,}|\d{3}-\d{4})\b`,
    ),
    phoneOf,
  ],
  [anyMonth, whole(`${day}(?: of)? ${month}${year}`), dateOf],
  [anyMonth, whole(`${month}\\.? (?:the )?${day}(?!:)${year}`), dateOf],
  [anyMonth, whole(`(?<=\\b(?:in|of|is|until|by|from|since|every|to) |: )${month}${year}`), dateOf],
  [
    anyNumber,
    whole(`(?<lead>half past|quarter past|quarter to) (?<hour>${hourPattern})\\b(?:${half})?`),
    timeOf,
  ],
  [
    anyNumber,
    whole(
      `(?<hour>${hourPattern})(?:[:.](?<minute>\\d\\d)| (?<said>thirty|fifteen))?(?:${half}| o['’]clock)`,
    ),
    timeOf,
  ],
  [digit, whole(String.raw`(?<hour>\d\d?):(?<minute>\d\d)\b`), timeOf],
  [anyNumber, whole(`(?<named>noon|midday|midnight)\\b`), timeOf],
  [
    anyNumber,
    whole(
      `(?<=\\b(?:at|until) )(?<hour>${hourPattern})(?:\\.(?<minute>\\d\\d))?(?=[.,!*]*$|, | (?:on|every|each|sharp|and|with|in)\\b)`,
    ),
    timeOf,
  ],
  [
    /day|mon|tue|wed|thu|fri/,
    whole(`(?<from>${weekday})(?: ?(?:to|through|[-–]) ?(?<to>${weekday}))?`),
    weekdaysOf,
  ],
  [
    digit,
    whole(String.raw`(?<=\b(?:in|since|until) )(?<year>(?:19|20)\d\d)\b(?! [a-z]+s\b)`),
    dateOf,
  ],
  [
    anyOrdinal,
    whole(`(?<=\\b(?:the|in|on|is|her|his|their|our) )(?<day>${ordinalPattern})\\b`),
    rankOf,
  ],
  [anyNumber, whole(`(?<times>once|twice)(?= (?:an?|per|every|each|daily|weekly)\\b)`), timesOf],
  [
    anyNumber,
    whole(
      String.raw`(?<sign>[$€£¥₹] ?)?(?<low>${numberPattern})(?:(?: ?[-–] ?| to | or |(?<=between [^ ]+) and )[$€£]?(?<high>${numberPattern}))?(?:(?:[ -]| an? )?(?<unit>°[cf]?|[%$€£]|[a-z]+)(?<old>[ -]old\b| of age)?)?`,
    ),
    amountOf,
  ],
]

/** Its values, in order. Their places are those in `text`. */
export function valuesIn(text: string): Value[] {
  // Only ASCII is put in lower case, as other letters may change the length.
  let unread = text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
  const values: Value[] = []
  const signs = new Map<RegExp, boolean>()

  for (const [sign, pattern, read] of readers) {
    if (!signs.has(sign)) signs.set(sign, sign.test(unread))
    if (!signs.get(sign)) continue

    const searched = unread
    pattern.lastIndex = 0
    for (let match; (match = pattern.exec(searched));) {
      const { index: start, groups = {} } = match
      const end = start + match[0].length - overshoot(match[0], groups)
      pattern.lastIndex = end
      const readings = read(groups, searched.slice(Math.max(0, start - 24), start))
      if (readings.length === 0) continue

      for (const each of readings)
        values.push({ ...each, text: text.slice(start, end), start, end })
      unread = unread.slice(0, start) + '\0'.repeat(end - start) + unread.slice(end)
    }
  }
  return values.sort((a, b) => a.start - b.start)
}

/** The word after a number is taken with it, and given back if it is no unit. */
function overshoot(match: string, { unit, old = '' }: Groups): number {
  if (!unit || unitOf(unit)) return 0
  const number = match.slice(0, -unit.length - old.length)
  return /\d$/.test(number) ? 0 : match.length - number.replace(/(?: an? |[ -])$/, '').length
}

function dateOf({ year, month, day }: Groups): Reading[] {
  const monthNumber = month && (Number(month) || months.indexOf(month.slice(0, 3)) + 1)
  return [{ kind: 'date', parts: [year, monthNumber, day && numberOf(day)] }]
}

/** 3/4/2027 is in March or in April, by where it was written. */
function eitherDate({ a, b, year }: Groups): Reading[] {
  if (Number(a) > 12) return dateOf({ year, month: b, day: a })
  if (Number(b) > 12) return dateOf({ year, month: a, day: b })
  return [{ kind: 'date', parts: [year, undefined, undefined, `${Number(a)}/${Number(b)}`] }]
}

function codeOf({ code }: Groups): Reading[] {
  return [{ kind: 'address', parts: [code] }]
}

function versionOf({ code, short }: Groups): Reading[] {
  return [{ kind: 'version', parts: (code ?? short ?? '').split('.') }]
}

/** The last digits, since a number is the same with and without its country's code. */
function phoneOf({ code = '' }: Groups): Reading[] {
  return [{ kind: 'phone', parts: [code.replace(/\D/g, '').slice(-7)] }]
}

function timeOf({ lead, hour = '12', minute, said, half, daytime, named }: Groups): Reading[] {
  const offset = lead ? ({ 'half past': 30, 'quarter past': 15 }[lead] ?? -15) : 0
  const minutes = numberOf(hour) * 60 + numberOf(minute ?? said ?? '0') + offset
  if (minutes > 24 * 60) return []

  let side = half
  if (daytime) side = daytime === 'morning' ? 'a' : 'p'
  if (named) side = named === 'midnight' ? 'a' : 'p'
  if (minutes >= 13 * 60) side = 'p'
  if (hour.startsWith('0')) side ??= 'a'
  return [{ kind: 'time', parts: [minutes % 720, side] }]
}

function weekdaysOf({ from = '', to = from }: Groups): Reading[] {
  const first = weekdays.indexOf(from.slice(0, 3))
  const length = ((weekdays.indexOf(to.slice(0, 3)) - first + 7) % 7) + 1
  return Array.from({ length }, (_, step) => ({ kind: 'weekday', parts: [(first + step) % 7] }))
}

function rankOf({ day = '' }: Groups): Reading[] {
  return [{ kind: 'rank', parts: [numberOf(day)] }]
}

function timesOf({ times = '' }: Groups): Reading[] {
  return [{ kind: 'number', range: [numberOf(times), numberOf(times)] }]
}

const atLeast = /\b(?:at least|(?<!no |not )more than|over|above|older than|(?:no|not) less than) $/
const atMost =
  /\b(?:at most|up to|(?:less|fewer|younger) than|under|below|within|(?:no|not) more than) $/
const roughly = /(?:\b(?:about|around|roughly|approximately|nearly|almost) |~)$/

function amountOf(
  { sign, low = '', high = low, unit: name, old }: Groups,
  before: string,
): Reading[] {
  const unit = unitOf(sign?.trim() ?? name ?? '')
  // In "the blue one" and "no one" it counts nothing.
  if (low === 'one' && !unit && (!name || name === 'of' || /\b(?:no|the|this|that) $/.test(before)))
    return []

  const size = unit?.size ?? 1
  let range: [number, number] = [numberOf(low) * size, numberOf(high) * size]
  if (atLeast.test(before)) range = [range[0], Infinity]
  else if (atMost.test(before)) range = [-Infinity, range[1]]
  else if (roughly.test(before)) range = [range[0] * 0.85, range[1] * 1.15]

  const years = 31557600
  if (old && unit)
    return [{ kind: 'age', range: [range[0] / years, range[1] / years], unit: size / years }]
  if (!unit && /\bage(?:d|:| is| of)?\W+$/.test(before)) return [{ kind: 'age', range, unit: 1 }]
  return [{ kind: unit?.dimension ?? 'number', range, unit: unit?.size }]
}

/** Whether two values of one kind could be the same. */
export function agree(a: Value, b: Value): boolean {
  if (a.range && b.range) {
    // A figure in another unit has been rounded.
    const isConverted = a.unit !== undefined && b.unit !== undefined && a.unit !== b.unit
    const slack = isConverted ? 1.05 : 1
    if (a.range[0] <= b.range[1] * slack && b.range[0] <= a.range[1] * slack) return true
    // A bare figure is taken to be in the unit of the other.
    if ((a.unit === undefined) === (b.unit === undefined)) return false
    return a.range[0] / (a.unit ?? 1) === b.range[0] / (b.unit ?? 1)
  }
  const [ours, theirs] = [partsOf(a), partsOf(b)]
  return ours.every((part, place) => part === undefined || (theirs[place] ?? part) === part)
}

/** "Node 22" may be 22.4.1. */
function partsOf({ parts, text }: Value): NonNullable<Value['parts']> {
  return parts ?? text.split('.')
}
