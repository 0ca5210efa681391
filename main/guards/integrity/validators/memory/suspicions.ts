import { excerpt } from '../../../../base/text.ts'
import type { CheckMeans, Finding } from '../../../../contract/index.ts'
import { cited } from '../../entries.ts'
import type { Assertion } from './assertions.ts'
import { type Difference, differenceOf, restates } from './differences.ts'
import type { Held } from './fact-index.ts'
import { type Overlap, overlapOf } from './overlap.ts'

/** An assertion that may go against an entry. Without a difference, only a model can tell. */
export interface Suspicion extends Held, Overlap {
  difference?: Difference
  /** Not asserted outright, so that it is a doubt at most. */
  isDistant: boolean
}

export function suspicionOf({ entry, fact }: Held, said: Assertion): Suspicion {
  const overlap = overlapOf(fact, said)
  const isDistant =
    said.stance !== 'asserted' || fact.stance === 'open' || (said.isPast && !fact.isPast)
  return { ...overlap, entry, difference: differenceOf(overlap), isDistant }
}

/** What the words of an assertion show against these facts, and the facts that it says again. */
export function weigh(
  said: Assertion,
  candidates: Iterable<Held>,
): { suspected: Suspicion[]; restated: Held[] } {
  const all = Array.from(candidates, (held) => suspicionOf(held, said))
  const restated = all.filter(restates)
  // With swimming approved for Tuesdays and, in another entry, for Fridays, either may be said.
  const isApproved = restated.some(
    ({ added, fact }) => added.length === 0 && fact.values.length === said.values.length,
  )

  const suspected = all.filter(({ entry, difference }) => {
    if (!difference || restated.some((each) => each.entry === entry)) return false
    return !isApproved || (difference.kind === 'negation' && difference.certainty === 'clear')
  })
  return { suspected, restated }
}

export function findingOf(suspicion: Suspicion, by: CheckMeans): Finding {
  const { entry, said } = suspicion
  const mend = by === 'deterministic' ? mendOf(suspicion) : undefined
  const finding: Finding = {
    validator: 'memory',
    reason: reasonOf(suspicion),
    quote: said.sentence.text,
    entry: cited(entry),
    by,
  }
  return mend === undefined ? finding : { ...finding, mend }
}

function reasonOf({ entry, fact, difference, clashes }: Suspicion): string {
  const source = `the approved ${entry.kind} “${excerpt(entry.text, 200)}”`
  if (difference?.kind === 'negation') {
    return fact.negation ? `This affirms what ${source} denies.` : `This denies ${source}.`
  }
  const [ours, theirs] = difference ? (clashes[0] ?? [difference.ours, difference.theirs]) : []
  if (!ours || !theirs) return `This and ${source} cannot both be true.`
  return `This says “${theirs.text}” where ${source} says “${ours.text}”.`
}

/** Only a sentence that is the fact but for one value: in any other, more may rest on the error. */
function mendOf({
  fact,
  said,
  difference,
  missing,
  added,
  clashes,
  isDistant,
}: Suspicion): string | undefined {
  const [ours, theirs] = clashes[0] ?? []
  if (!ours || !theirs || difference?.certainty !== 'clear' || isDistant) return undefined
  const isAlone =
    said.text === said.sentence.text && said.refused.length + missing.length + added.length === 0
  const isOne = clashes.length === 1 && fact.values.length === 1 && said.values.length === 1
  const isBounded =
    /\b(?:least|most|than|over|under|up to|about|around|moved|changed)\b|-old/i.test(
      fact.text + said.text,
    )
  if (!isAlone || !isOne || isBounded || ours.kind !== theirs.kind) return undefined
  // "One cats" would need more than a new number.
  if (ours.kind === 'number' && [ours, theirs].some(({ range }) => range?.[0] === 1))
    return undefined
  return said.text.slice(0, theirs.start) + ours.text + said.text.slice(theirs.end)
}
