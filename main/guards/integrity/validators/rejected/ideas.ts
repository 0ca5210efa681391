import { createBreather } from '../../../../base/slices.ts'
import type { Entry, EntryIndex } from '../../entries.ts'
import { withoutMarkup, type Word, wordsOf } from '../../wording/index.ts'
import { lightVerbs, particles, prepositions, undoingVerbs } from './cues.ts'
import { isCommand } from './stance.ts'

export interface Term {
  stem: string
  /** Its share of the idea. An idea's terms sum to 1. */
  weight: number
  /** `object`: what the verb acts on. `setting`: where, when or for whom. */
  role: 'verb' | 'object' | 'setting'
  isName: boolean
}

export interface Idea {
  entry: Entry
  /** What was rejected, without a "No" or "Never suggest" before it. */
  text: string
  terms: Term[]
  /** Whether it opens with a verb, or only names a thing. */
  isAction: boolean
  /** Whether it is itself to do away with something, as "Cancel the insurance" is. */
  isUndoing: boolean
  /** The name of a product that stands for the whole idea. */
  product?: string
}

/** Less of an idea's weight than this is never a revival by words alone. */
export const leastCoverage = 0.6

const longestIdea = 400
const framing =
  /^(?:(?:please|no more|no|never|not|do not|don['’]t|let['’]s(?: not)?|(?:i|we|you)(?:['’]ll|['’]d| would| might| will| could| should| can| must)(?: not)?|(?:i |we )?(?:suggest|recommend|propose)(?: that)?|i think|how about|what about|why not|maybe|perhaps|just|ever)\s+)+/i

const ideas = new WeakMap<Entry, Idea>()

export function ideaOf(entry: Entry): Idea {
  const idea = ideas.get(entry) ?? readIdea(entry)
  ideas.set(entry, idea)
  return idea
}

/** What is put forward, without the "Let's" or "No more" that it comes in. */
export function withoutFraming(text: string): string {
  return text.replace(framing, '').replace(/[.?!]{1,4}$/, '')
}

function readIdea(entry: Entry): Idea {
  const text = withoutFraming(withoutMarkup(entry.text.slice(0, longestIdea)))
  const words = wordsOf(text)
  const first = words[0]
  const isGerund = words.length > 1 && /^.{2,}ing$/.test(first?.plain ?? '')
  const isAction = isCommand(words) || isGerund || prepositions.has(words[1]?.plain ?? '')

  return {
    entry,
    text,
    terms: termsOf(words, isAction),
    isAction,
    isUndoing: isAction && undoingVerbs.has(first?.stem ?? ''),
    product: productOf(words),
  }
}

function termsOf(words: Word[], isAction: boolean): Term[] {
  const terms = new Map<string, Term>()
  let role: Term['role'] = 'object'
  let hasObject = false

  for (const [place, word] of words.entries()) {
    const isVerb = isAction && place === 0
    if (prepositions.has(word.plain) && !isVerb) {
      if (hasObject) role = 'setting'
      continue
    }
    if (!isVerb && (!word.isTelling || particles.has(word.plain))) continue

    const isName = !isVerb && /\p{Lu}/u.test(place === 0 ? word.text.slice(1) : word.text)
    const term = { stem: word.stem, role: isVerb ? ('verb' as const) : role, isName }
    if (!terms.has(word.stem)) terms.set(word.stem, { ...term, weight: weightOf(term) })
    hasObject ||= !isVerb && !isName
  }

  const sum = [...terms.values()].reduce((total, { weight }) => total + weight, 0)
  return [...terms.values()].map((term) => ({ ...term, weight: term.weight / sum }))
}

function weightOf({ stem, role, isName }: Omit<Term, 'weight'>): number {
  if (role === 'verb') return lightVerbs.has(stem) ? 0.6 : 1
  return role === 'object' || isName ? 1 : 0.7
}

/** Known by a capital inside it, as in "MongoDB", or by being all that is to be used. */
function productOf(words: Word[]): string | undefined {
  const mixed = words.find(({ text }) => /\p{Ll}\p{Lu}/u.test(text) && !/^Ma?c\p{Lu}/u.test(text))
  if (mixed && words.length <= 12) return mixed.stem

  const [verb, name, next] = words
  const isUsed = verb?.stem === 'use' || verb?.stem === 'adopt'
  const isAlone = !next || prepositions.has(next.plain)
  return isUsed && name && /^\p{Lu}/u.test(name.text) && isAlone ? name.stem : undefined
}

export interface IdeaIndex extends EntryIndex {
  readonly size: number
  /** Reads the ideas that were added, in slices, as there may be thousands. */
  catchUp(): Promise<void>
  /** Every idea of which these words could cover `leastCoverage`, or name the product. */
  sharing(stems: Iterable<string>): Set<Idea>
}

export function createIdeaIndex(): IdeaIndex {
  const postings = new Map<string, Set<Idea>>()
  const keys = new Map<Entry, string[]>()
  const waiting = new Set<Entry>()

  /** Only its rarest terms: without any of them, too little of the idea is left to match. */
  function keysOf({ terms, product }: Idea): string[] {
    const countOf = ({ stem }: Term) => postings.get(stem)?.size ?? 0
    const things = terms.filter(({ role }) => role !== 'verb')
    const chosen = new Set(product ? [product] : [])
    let left = 1
    for (const term of things.toSorted((one, other) => countOf(one) - countOf(other))) {
      if (left >= leastCoverage || term.isName) chosen.add(term.stem)
      left -= term.weight
    }
    return [...chosen]
  }

  return {
    get size() {
      return keys.size + waiting.size
    },
    add(entry) {
      if (entry.kind === 'rejection') waiting.add(entry)
    },
    async catchUp() {
      const breathe = createBreather()
      for (const entry of waiting) {
        const idea = ideaOf(entry)
        const chosen = keysOf(idea)
        keys.set(entry, chosen)
        waiting.delete(entry)
        for (const key of chosen) postings.set(key, (postings.get(key) ?? new Set()).add(idea))
        await breathe()
      }
    },
    remove(entry) {
      for (const key of keys.get(entry) ?? []) {
        postings.get(key)?.delete(ideaOf(entry))
        if (postings.get(key)?.size === 0) postings.delete(key)
      }
      keys.delete(entry)
      waiting.delete(entry)
    },
    sharing(stems) {
      const found = new Set<Idea>()
      for (const stem of stems) for (const idea of postings.get(stem) ?? []) found.add(idea)
      return found
    },
  }
}
