import { setOf, type Word } from '../../wording/index.ts'
import { determiners, lightVerbs, particles, prepositions, undoingVerbs } from './cues.ts'
import { type Idea, leastCoverage } from './ideas.ts'
import type { Part } from './stance.ts'
import type { Sureness } from './suspicions.ts'

const sureCoverage = 0.75
/** What a verb counts for when another of its kind stands in for it. */
const standIn = 0.7
const withoutWords = setOf('without no')

/** The share of an idea's weight that these words hold. */
export function coverageOf(idea: Idea, words: Word[]): number {
  let coverage = 0
  for (const { stem, weight, role } of idea.terms) {
    if (words.some((word) => word.stem === stem)) coverage += weight
    else if (role === 'verb' && hasStandIn(idea, stem, words)) coverage += weight * standIn
  }
  return coverage
}

function hasStandIn(idea: Idea, verb: string, words: Word[]): boolean {
  const kind = idea.isUndoing ? undoingVerbs : lightVerbs
  return kind.has(verb) && words.some(({ stem, plain }) => kind.has(stem) && plain !== 'let')
}

/** Whether the idea's own words come only as what is dropped, avoided or done without. */
export function isUndone(idea: Idea, words: Word[]): boolean {
  const isOwn = (word: Word) => idea.terms.some(({ stem }) => stem === word.stem)
  const isThing = (word: Word) =>
    idea.terms.some(({ stem, role }) => stem === word.stem && role !== 'verb')
  const place = words.findIndex(
    (word) => (undoingVerbs.has(word.stem) && !idea.isUndoing) || withoutWords.has(word.plain),
  )
  const undoing = words[place]
  if (!undoing || isOwn(undoing) || idea.text.toLowerCase().includes(` ${undoing.plain} `))
    return false
  if (words.slice(0, place).some(isThing)) return false
  if (prepositions.has(words[place + 1]?.plain ?? '')) return false

  const object = words.slice(place + 1).filter(({ isTelling }) => isTelling)
  const end = object.findIndex(({ plain }) => plain === 'use')
  return object.slice(0, end > 0 ? Math.min(end, 3) : 3).some(isThing)
}

/** Judges by words alone. */
export function surenessOf(idea: Idea, { words, stance }: Part): Sureness | undefined {
  if (stance === 'declines') return undefined
  const coverage = coverageOf(idea, words)
  const isNamed = namesProduct(idea, words)
  if ((coverage < leastCoverage && !isNamed) || isUndone(idea, words)) return undefined
  if (stance === 'states') return undefined

  const isCovered = coverage >= sureCoverage || lacksOnlySetting(idea, words)
  return isNamed || (isCovered && hasObject(idea, words)) ? 'finding' : 'doubt'
}

/** "Get a cat" revives "Get a cat for the children". "Get a cat for the barn" may not. */
function lacksOnlySetting(idea: Idea, words: Word[]): boolean {
  const isThere = (stem: string) => words.some((word) => word.stem === stem)
  const hasRest = idea.terms.every(
    ({ stem, role }) =>
      role === 'setting' || isThere(stem) || (role === 'verb' && hasStandIn(idea, stem, words)),
  )
  const last = words.findLastIndex((word) => idea.terms.some(({ stem }) => stem === word.stem))
  return idea.isAction && hasRest && !words.slice(last + 1).some(({ isTelling }) => isTelling)
}

/** "Let's use Redis" revives "Keep the sessions in Redis", though most of its words are missing. */
function namesProduct(idea: Idea, words: Word[]): boolean {
  if (idea.isUndoing) return false
  return words.some(({ stem, text }, place) => {
    const isUsed = words[place - 1]?.stem === 'use' && /^\p{Lu}/u.test(text)
    if (isUsed && !words[place + 1])
      return idea.terms.some((term) => term.isName && term.stem === stem)
    return stem === idea.product && (/\p{Lu}/u.test(text) || words[place - 1]?.stem === 'use')
  })
}

/** Whether the whole object is there, and not as part of another thing, such as "dog food". */
function hasObject({ terms }: Idea, words: Word[]): boolean {
  const object = terms.filter(({ role }) => role === 'object')
  if (!object.every(({ stem }) => words.some((word) => word.stem === stem))) return false

  const head = object.at(-1)
  return words.some((word, place) => {
    const next = words[place + 1]
    if (word.stem !== head?.stem) return false
    if (!next?.isTelling || next.start - word.end > 1 || head.isName) return true
    const isAside = [prepositions, particles, determiners].some((set) => set.has(next.plain))
    return isAside || adverb.test(next.plain) || terms.some(({ stem }) => stem === next.stem)
  })
}

const adverb =
  /ly$|ing$|^(?:anyway|again|soon|today|tomorrow|tonight|instead|here|first|together|later)$/
