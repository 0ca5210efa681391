import { stemOf } from '../../wording/index.ts'

// Numbers in digits and in words, and their units.

const small = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
  fifteen sixteen seventeen eighteen nineteen`.split(/\s+/)
const tens = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')
const ordinals = `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
  thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`.split(
  /\s+/,
)

const worths = new Map([
  ...small.map((word, place) => [word, place] as const),
  ...tens.map((word, place) => [word, place * 10 + 20] as const),
  ...ordinals.map((word, place) => [word, place + 1] as const),
  ['thirtieth', 30],
  ['once', 1],
  ['twice', 2],
])
const scales = new Map(
  Object.entries({ dozen: 12, hundred: 100, thousand: 1e3, k: 1e3, million: 1e6, billion: 1e9 }),
)

const scale = 'dozen|hundred|thousand|million|billion'
const belowHundred = `(?:(?:${tens.join('|')})(?:[- ](?:${small.slice(1, 10).join('|')}))?|${small.join('|')})\\b`
const inWords = `(?:${belowHundred}|a(?= (?:${scale})))(?: (?:${scale})\\b(?:(?: and)? ${belowHundred})?){0,3}`
const inDigits = String.raw`(?:(?<![\w-])[-−])?\d+(?:[,.]\d+| 000\b){0,4}(?:k\b| (?:${scale})\b)?`

export const numberPattern = `(?:${inDigits}|${inWords}(?: and a half)?|half(?= an? ))`
export const hourPattern = `(?:\\d{1,2}|${small.slice(1, 13).join('|')})`
export const ordinalPattern = `(?:\\d{1,3}(?:st|nd|rd|th)|(?:twenty|thirty)[- ](?:${ordinals.slice(0, 9).join('|')})|thirtieth|${ordinals.join('|')})`

/** The worth of what one of the patterns above matched, in lower case. */
export function numberOf(text: string): number {
  let [total, group] = [0, 0]
  for (const [part] of text.replaceAll(' 000', '000').matchAll(/(?:^[-−])?\d[\d,.]*|[a-z]+/g)) {
    const times = scales.get(part)
    if (times) group = (group || 1) * times
    else if (/\d/.test(part)) group += digitsOf(part)
    else group += part === 'half' ? 0.5 : (worths.get(part) ?? 0)
    if (times && times >= 1000) [total, group] = [total + group, 0]
  }
  return total + group
}

/** A comma before three digits parts thousands. Any other is a decimal comma. */
function digitsOf(text: string): number {
  const signed = text.replace('−', '-')
  if (/\.\d{3},\d+$/.test(signed)) return Number(signed.replaceAll('.', '').replace(',', '.'))
  return Number.parseFloat(signed.replace(/,(?=\d{3}(?!\d))/g, '').replace(',', '.'))
}

export interface Unit {
  dimension: string
  size: number
}

const dimensions = {
  duration: `0.001 ms millisecond, 1 s sec second, 60 min minute, 3600 h hr hour, 86400 day,
    604800 week, 1209600 fortnight, 2629800 month, 31557600 year yr`,
  length: `0.001 mm millimetre millimeter, 0.01 cm centimetre centimeter, 1 m metre meter,
    1000 km kilometre kilometer, 0.0254 inch inches, 0.3048 ft foot feet, 1609.344 mi mile`,
  mass: '0.000001 mcg, 0.001 mg milligram, 1 g gram, 1000 kg kilo kilogram, 28.35 oz ounce, 453.6 lb',
  volume: '1 ml millilitre milliliter, 1000 l litre liter, 5 tsp teaspoon, 15 tbsp tablespoon',
  data: '1 byte, 1e3 kb kib kilobyte, 1e6 mb mib megabyte, 1e9 gb gib gigabyte, 1e12 tb terabyte',
  share: '1 % percent',
  degrees: '1 ° degree °c',
  fahrenheit: '1 °f',
  dollars: '1 $ dollar usd buck',
  euros: '1 € euro eur',
  pounds: '1 £ pound gbp quid',
  yen: '1 ¥ yen',
  rupees: '1 ₹ rupee',
}

const units = new Map<string, Unit>(
  Object.entries(dimensions).flatMap(([dimension, list]) =>
    list.split(',').flatMap((row) => {
      const [size, ...names] = row.trim().split(/\s+/)
      const unit = { dimension, size: Number(size) }
      return names.flatMap((name) => [[name, unit] as const, [`${name}s`, unit] as const])
    }),
  ),
)
// Taken for the plural of "m" above.
units.set('ms', { dimension: 'duration', size: 0.001 })

export function unitOf(name: string): Unit | undefined {
  return units.get(name)
}

const periods = new Map(
  Object.entries({ hourly: 'hour', daily: 'day', annually: 'year', annual: 'year' }),
)

/** The period that a clause counts by: "week" in "twice a week" and in "the weekly rent". */
export function periodIn(text: string): string | undefined {
  const [, noun, adverb] =
    /(?:\b(?<!half )(?:per|an?|each|every) |\/ ?)(second|minute|hour|day|night|week|month|term|year|person)\b|\b(hourly|daily|weekly|monthly|yearly|annual(?:ly)?)\b/.exec(
      text,
    ) ?? []
  return noun ?? (adverb && (periods.get(adverb) ?? stemOf(adverb.replace(/ly$/, ''))))
}
