import {
  type Clause,
  clausesOf,
  isNegation,
  type Sentence,
  sentencesOf,
  type Span,
  stemOf,
  type Word,
  wordsOf,
} from '../../wording/index.ts'
import { periodIn } from './amounts.ts'
import { type Stance, stanceOfClause, stanceOfSentence } from './stance.ts'
import { type Value, valuesIn } from './values.ts'
import { commonVerbs, fillers, lightTerms, termOf } from './vocabulary.ts'

/** A telling word. One that comes from an earlier clause has no place in this one: it is at -1. */
export interface Term extends Span {
  key: string
  /** The word just before it, in lower case, if only a space parts them. */
  after: string
  isName: boolean
  isLight: boolean
}

/** What one clause says. The places of its terms and values are those in its own `text`. */
export interface Assertion {
  sentence: Sentence
  /** Where it starts in the sentence. */
  offset: number
  text: string
  stance: Stance
  terms: Term[]
  values: Value[]
  /** Where its verb or its colon stands, as far as that can be told. */
  verbAt?: number
  negation?: Span
  /** What it sets itself against: "npm" in "pnpm, not npm". */
  refused: string[]
  /** The terms of the heading above it, which it need not repeat. */
  setting: string[]
  /** As in "a week". */
  period?: string
  isPast: boolean
}

const contrast =
  /,\s(?:and )?(?:not|never)\s|\(not\s|\s(?:instead of|rather than|and not)\s|\sfrom(?<=(?:moved|changed|switched|up|down) from)\s(?=.+ to )/i
const secondVerb = new RegExp(`,? and (?=(?:${[...commonVerbs].join('|')})(?:n['’]t)?\\b)`, 'gi')
const pronouns = new Set(['he', 'she', 'it', 'they', 'his', 'her', 'its', 'their'])
const particles = new Set(['up', 'right', 'on', 'in', 'into'])
const mostTerms = 40

/** What each sentence of a text asserts, clause by clause. */
export function* assertionsIn(text: string): Generator<[Sentence, Assertion[]]> {
  let subject: Term[] = []
  let above = ''
  let setting: string[] = []

  for (const sentence of sentencesOf(text)) {
    const title = `${sentence.heading ?? ''} ${sentence.leadIn ?? ''}`
    if (title !== above) setting = wordsOf(title).map(({ stem }) => termOf(stem))
    above = title

    const whole = stanceOfSentence(sentence)
    let stance = whole
    const assertions = partsOf(sentence).map((clause): Assertion => {
      const carriesOn = ['and', ',', '&', 'so'].includes(clause.joint)
      stance = stanceOfClause(clause.text, carriesOn ? stance : whole)
      const read = readClause(clause, subject)
      subject = subjectOf(read) ?? subject
      return { ...read, sentence, offset: clause.start - sentence.start, stance, setting }
    })
    yield [sentence, assertions]
  }
}

/** A second verb of the same subject opens a clause too, whose joint is "&". */
function partsOf(sentence: Sentence): Clause[] {
  return clausesOf(sentence).flatMap((clause) => {
    const parts: Clause[] = []
    let rest = clause
    for (const { 0: mark, index } of clause.text.matchAll(secondVerb)) {
      const end = clause.start + index
      parts.push({ ...rest, end, text: rest.text.slice(0, end - rest.start) })
      const text = clause.text.slice(index + mark.length)
      rest = { text, start: end + mark.length, end: clause.end, joint: '&' }
    }
    return [...parts, rest]
  })
}

type ReadClause = Omit<Assertion, 'sentence' | 'offset' | 'stance' | 'setting'>

function readClause({ text, joint }: Clause, subject: Term[]): ReadClause {
  const [from, to] = refusedIn(text)
  const isKept = ({ start }: Span) => start < from || start >= to
  const all = wordsOf(text)
  const words = all.filter(isKept)
  const verbAt = verbIn(text, words)

  const found = valuesIn(text).filter(isKept)
  const labels = found.filter((value) => isLabel(value, words, found, verbAt))
  const values = found.filter((value) => !labels.includes(value))
  const isFree = (word: Word) =>
    !values.some(({ start, end }) => word.start < end && word.end > start)

  const [first] = words
  const refersBack =
    first && (pronouns.has(first.plain) || (joint !== '' && verbAt === first.start))
  const terms = refersBack ? subject.map((term) => ({ ...term, start: -1, end: -1 })) : []
  for (const [place, word] of words.entries()) {
    if (terms.length < mostTerms && isTerm(words, place) && isFree(word))
      terms.push(termAt(text, words, place))
  }

  return {
    text,
    terms,
    values,
    verbAt,
    negation: words.find((_, place) => denies(words, place)),
    refused: all.filter((word) => !isKept(word)).map(({ stem }) => termOf(stem)),
    period: periodIn(text.toLowerCase()),
    isPast: words.some(({ plain }) => plain === 'was' || plain === 'were' || plain === 'had'),
  }
}

function refusedIn(text: string): [from: number, to: number] {
  const match = contrast.exec(text)
  if (!match) return [0, 0]
  const from = match.index + match[0].length
  const length = text.slice(from).search(match[0].includes('from') ? / to / : /[,)]| for /)
  return [match.index, length < 0 ? text.length : from + length]
}

function verbIn(text: string, words: Word[]): number | undefined {
  const verb = words.find((word) => commonVerbs.has(word.plain) || /['’](?:re|m)$/.test(word.text))
  const colon = text.search(/:[\s*]|\s[=|]\s/)
  return verb?.start ?? (colon > 0 ? colon : undefined)
}

/** In "Locker 17 has the code 4821" the first number says which locker, and is a term. */
function isLabel(value: Value, words: Word[], all: Value[], verbAt?: number): boolean {
  if (value.kind !== 'number' && value.kind !== 'rank') return false
  if (verbAt !== undefined && value.kind === 'rank') return value.end <= verbAt

  const place = words.findIndex(({ end }) => end > value.start)
  const [earlier, noun] = [words[place - 2], words[place - 1]]
  if (!noun?.isTelling || !/^\d/.test(value.text)) return false
  if (verbAt !== undefined) return value.end <= verbAt
  const isVerb = /(?:s|ed)$/.test(noun.plain) || /^(?:i|we|you|they)$/.test(earlier?.plain ?? '')
  return !isVerb && all.at(-1) !== value && !lightTerms.has(termOf(noun.stem))
}

function isTerm(words: Word[], place: number): boolean {
  const [word, next] = [words[place], words[place + 1]]
  if (!word) return false
  // "On" tells something in "the heating is on", and nothing in "on the table".
  if (particles.has(word.plain)) return !next || (word.plain === 'right' && next.plain === 'handed')
  return word.isTelling && !fillers.has(termOf(word.stem)) && !isNegation(words, place)
}

function termAt(clause: string, words: Word[], place: number): Term {
  const { text, start, end, stem } = words[place] as Word
  const before = words[place - 1]
  const key = cannotStand(words, place - 1) ? termOf(stemOf('dislike')) : termOf(stem)
  const isCapital = /\p{Lu}/u.test(before ? text : text.slice(1))
  const isName = isCapital || clause[start - 1] === '`' || /^\p{Lu}.*['’]s$/u.test(text)
  const isJoined = before && /^[ *_`"“-]*$/.test(clause.slice(before.end, start))
  const after = isJoined ? before.plain : ''
  return {
    key,
    text,
    start,
    end,
    after,
    isName,
    isLight: lightTerms.has(key) && !(isName && before !== undefined),
  }
}

/** "No more than 5" is an amount, and denies nothing. */
function denies(words: Word[], place: number): boolean {
  return (
    isNegation(words, place) && words[place + 2]?.plain !== 'than' && !cannotStand(words, place)
  )
}

function cannotStand(words: Word[], place: number): boolean {
  const [verb, not, next] = [-1, 0, 1].map((step) => words[place + step]?.plain)
  return verb === 'can' && not === 'not' && (next === 'stand' || next === 'bear')
}

/** The terms before the verb. Of "Robin's teacher" both stay, as "she" may be either. */
function subjectOf({ terms, verbAt }: ReadClause): Term[] | undefined {
  const subject =
    verbAt === undefined ? terms.slice(0, 1) : terms.filter(({ start }) => start < verbAt)
  return subject.length > 0 ? subject.slice(-4) : undefined
}
