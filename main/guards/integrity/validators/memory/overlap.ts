import type { Assertion, Term } from './assertions.ts'
import { agree, type Value } from './values.ts'
import { occasions } from './vocabulary.ts'

// How far two assertions speak of the same thing.

export interface Overlap {
  fact: Assertion
  said: Assertion
  /** The terms of what was said that the fact has too. */
  shared: Term[]
  /** The terms that only the fact has, and those that only the other has. Light ones are left out. */
  missing: Term[]
  added: Term[]
  /** For each kind of value in which they differ, the fact's and the other's. */
  clashes: [Value, Value][]
}

export function has({ terms }: Assertion, key: string): boolean {
  return terms.some((term) => term.key === key)
}

export function overlapOf(fact: Assertion, said: Assertion): Overlap {
  return {
    fact,
    said,
    shared: said.terms.filter(({ key }) => has(fact, key)),
    missing: fact.terms.filter(
      ({ key, isLight }) => !isLight && !has(said, key) && !said.setting.includes(key),
    ),
    added: said.terms.filter(({ key, isLight }) => !isLight && !has(fact, key)),
    clashes: clashesOf(fact, said),
  }
}

function clashesOf(fact: Assertion, said: Assertion): [Value, Value][] {
  const clashes: [Value, Value][] = []
  for (const ours of fact.values) {
    if (clashes.some(([other]) => other.kind === ours.kind)) continue
    const rivals = said.values.filter((theirs) => compares(fact, ours, said, theirs))
    if (rivals.some((theirs) => agree(ours, theirs))) continue

    // Naming one of the two days of swimming contradicts nothing.
    const isNew = (theirs: Value) =>
      !fact.values.some((each) => compares(fact, each, said, theirs) && agree(each, theirs))
    const rival = rivals.find(isNew)
    if (rival) clashes.push([ours, rival])
  }
  return clashes
}

/** Whether the other has each of its values. */
export function hasValuesOf(other: Assertion, one: Assertion): boolean {
  return one.values.every((ours) =>
    other.values.some((theirs) => compares(one, ours, other, theirs) && agree(ours, theirs)),
  )
}

const currencies = new Set(['dollars', 'euros', 'pounds', 'yen', 'rupees'])

function compares(one: Assertion, ours: Value, other: Assertion, theirs: Value): boolean {
  const isAmount = ours.range && theirs.range
  if (isAmount && one.period && other.period && one.period !== other.period) return false
  if (ours.kind !== 'number' && theirs.kind !== 'number') return ours.kind === theirs.kind

  const [these, those] = [countedBy(one, ours), countedBy(other, theirs)]
  if (ours.kind === theirs.kind) {
    if (these.length === 0) return those.length === 0 || those.some((key) => has(one, key))
    return these.some((key) => (those.length === 0 ? has(other, key) : those.includes(key)))
  }

  const [nouns, kind] = ours.kind === 'number' ? [these, theirs.kind] : [those, ours.kind]
  return (
    nouns.length === 0 && (isAmount !== undefined || kind === 'version' || currencies.has(kind))
  )
}

/** The words straight after a number: "black cats" in "two black cats". */
function countedBy({ terms }: Assertion, value: Value): string[] {
  const keys: string[] = []
  let { end } = value
  for (const term of terms) {
    if (term.start !== end + 1) continue
    if (term.key !== 'time') keys.push(term.key)
    end = term.end
  }
  return keys
}

const listWords = new Set(['and', 'or', 'the', 'a', 'an'])

/**
 * Whether the further words of an assertion may make it one about something else: "Robin's
 * brother", "the staging server", "in the holidays". `core` is the part that matches the fact.
 */
export function isQualified(
  said: Assertion,
  added: Term[],
  core: { start: number; end: number }[],
): boolean {
  const start = Math.min(...core.map((each) => each.start))
  const end = Math.max(...core.map((each) => each.end))

  return added.some((term) => {
    if (occasions.has(term.key)) return true
    if (term.start < start)
      return term.isName || !/[,:]|\bthat\b/.test(said.text.slice(Math.max(0, term.end), start))
    if (term.start < end) return !term.key.endsWith('li')

    const between = said.text.slice(end, term.start)
    if (/^(?:['’]s)?[ -]$/.test(between))
      return !term.key.endsWith('li') && !listWords.has(term.key)
    return (
      /^\W*(?:for|with|when|while|after|before)\b/.test(said.text.slice(end)) && !/,/.test(between)
    )
  })
}

export function isSubject({ verbAt, terms }: Assertion, term: Term): boolean {
  return verbAt === undefined ? terms[0] === term && term.start <= 4 : term.start < verbAt
}

/** "A dog is barking" tells of some dog. Another sentence like it may tell of another. */
export function isScene({ text }: Assertion): boolean {
  return /^(?:an?|some\w*|several|many|one|two|three|four|five|there (?:is|are))\b|\b(?:is|are) (?:\w+ly )?\w{2,}ing\b/i.test(
    text,
  )
}
