import type { Canon } from '../../entries.ts'
import type { Meaning } from '../../meaning/index.ts'
import { withoutMarkup } from '../../wording/index.ts'
import type { Assertion } from './assertions.ts'
import { restates } from './differences.ts'
import type { FactIndex } from './fact-index.ts'
import { has, isScene, isSubject } from './overlap.ts'
import { type Suspicion, suspicionOf } from './suspicions.ts'
import { occasions, takesIn } from './vocabulary.ts'

// An entailment model calls nearly any two statements about different things contradictory. So
// where the words differ in one point, that point is made alike, and the model is asked whether
// the two then say the same. It is asked for a contradiction only where they have one subject.

export interface Asked {
  assertions: Assertion[]
  canons: Canon[]
  indexes: FactIndex[]
  entryId?: string
}

export interface Judged {
  confirmed: Suspicion[]
  /** How many assertions were left out to bound the work. */
  unread: number
}

interface Question {
  suspicion: Suspicion
  /** Each must come out as `sought`. The second is asked only if the first did. */
  pairs: [string, string][]
  sought: 'entailment' | 'contradiction'
}

const mostAssertions = 300
const mostQuestions = 40
const leastCosine = 0.5
const sure = { entailment: 0.85, contradiction: 0.98 }

/** Undefined where a model is not installed. */
export async function judgeByMeaning(
  meaning: Meaning,
  asked: Asked,
  signal: AbortSignal,
): Promise<Judged | undefined> {
  const { canons, indexes, entryId } = asked
  const assertions = asked.assertions.slice(0, mostAssertions)
  const texts = assertions.map(({ sentence }) => withoutMarkup(sentence.text))
  const nearest = await meaning.nearest(
    texts,
    { canons, kinds: ['fact', 'decision'], count: 4 },
    signal,
  )
  if (!nearest) return undefined

  const questions = assertions.flatMap((said, place) => {
    const near = (nearest[place] ?? [])
      .filter(({ entry, cosine }) => cosine >= leastCosine && entry.id !== entryId)
      .flatMap(({ entry }) => indexes.flatMap((index) => index.clausesOf(entry)))
      .map((held) => suspicionOf(held, said))
    if (near.some(restates)) return []
    return near.flatMap((suspicion) => questionOn(suspicion) ?? []).slice(0, 1)
  })

  let standing = questions.slice(0, mostQuestions)
  const unread = asked.assertions.length - assertions.length + questions.length - standing.length
  for (const round of [0, 1]) {
    const due = standing.filter(({ pairs }) => pairs.length > round)
    const answers = await meaning.infer(
      due.flatMap(({ pairs }) => pairs.slice(round, round + 1)),
      signal,
    )
    if (!answers) return undefined
    const fallen = due.filter(({ sought }, place) => (answers[place]?.[sought] ?? 0) < sure[sought])
    standing = standing.filter((question) => !fallen.includes(question))
  }
  return { confirmed: standing.map(({ suspicion }) => suspicion), unread }
}

function questionOn(suspicion: Suspicion): Question | undefined {
  const { fact, said, difference, isDistant, added, missing } = suspicion
  if (isDistant || added.some(({ key }) => occasions.has(key))) return undefined
  // The model cannot tell one name from another as surely as their letters do.
  const isOwnName = ({ isName, start }: (typeof missing)[number]) =>
    isName && start !== difference?.ours?.start
  if (missing.some(isOwnName) && !isScene(fact)) return undefined

  if (difference?.kind === 'negation') {
    const [denial, claim] = fact.negation ? [fact, said] : [said, fact]
    if (!isScene(denial) && !hasOneSubject(suspicion)) return undefined
    return { suspicion, pairs: [[spoken(claim), affirmed(denial)]], sought: 'entailment' }
  }

  if (difference?.ours && difference.theirs) {
    const { ours, theirs } = difference
    const alike = spoken(
      said,
      said.text.slice(0, theirs.start) + ours.text + said.text.slice(theirs.end),
    )
    return { suspicion, pairs: bothWays(alike, spoken(fact)), sought: 'entailment' }
  }

  if (difference || isScene(fact) || fact.negation || said.negation) return undefined
  if (fact.values.length + said.values.length > 0 || !hasOneSubject(suspicion)) return undefined
  // "Likes pasta" beside "likes pizza" is a second liking, whatever the model makes of it.
  if (suspicion.shared.some((term) => !isSubject(said, term))) return undefined
  return { suspicion, pairs: bothWays(spoken(fact), spoken(said)), sought: 'contradiction' }
}

function bothWays(one: string, other: string): [string, string][] {
  return [
    [one, other],
    [other, one],
  ]
}

function hasOneSubject({ fact, said }: Suspicion): boolean {
  const isIn = (one: Assertion, other: Assertion) => {
    const subject = one.terms.filter((term) => isSubject(one, term))
    return (
      subject.length > 0 &&
      subject.every(
        ({ key }) => has(other, key) || other.terms.some((term) => takesIn(key, term.key)),
      )
    )
  }
  return isIn(fact, said) && isIn(said, fact)
}

/** A clause that stands alone: with the subject that it took from an earlier one. */
function spoken({ terms, text }: Assertion, wording = text): string {
  const subject = terms
    .filter(({ start }) => start < 0)
    .map((term) => term.text)
    .join(' ')
  const rest = subject ? wording.replace(/^(?:he|she|it|they)\b/i, '') : wording
  return withoutMarkup(`${subject} ${rest}`)
}

function affirmed(denial: Assertion): string {
  const { text, negation: { start, end } = { start: 0, end: 0 } } = denial
  const word = text
    .slice(start, end)
    .replace(/^(?:nobody|noone)$/i, 'someone')
    .replace(/^(?:no|none)$/i, 'some')
    .replace(/^nothing$/i, 'something')
    .replace(/^(?:can['’]t|cannot)$/i, 'can')
    .replace(/^won['’]t$/i, 'will')
    .replace(/^(?:not|never)$|n['’]?t$/i, '')
  return spoken(denial, (text.slice(0, start) + word + text.slice(end)).replace('some longer', ''))
}
