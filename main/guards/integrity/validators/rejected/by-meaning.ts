import type { Canon } from '../../entries.ts'
import type { Inference, Meaning } from '../../meaning/index.ts'
import type { Said } from './by-words.ts'
import { type Idea, ideaOf, withoutFraming } from './ideas.ts'
import { isUndone } from './overlap.ts'
import type { Part } from './stance.ts'
import type { Suspicion } from './suspicions.ts'
import { type Lead, priorOf, scoreOf, surenessFrom, worthAsking } from './weighing.ts'

export interface Sifted {
  suspicions: Suspicion[]
  /** How many sentences were left out, to bound the models' work. */
  unread: number
  /** Whether the models weighed this doubt, so that their answer takes its place. */
  clears(suspicion: Suspicion): boolean
}

export interface Among {
  canons: Canon[]
  ideaCount: number
}

interface Clause {
  quote: string
  part: Part
  /** What its sentence, and the one before, turn down. */
  declined: Part[]
}

const mostClauses = 200
const ideasEach = 3
const mostPairs = 12
/** A lead as near as this is not dropped without saying so. */
const closeCosine = 0.6

/** Undefined where a model is not installed. */
export async function readByMeaning(
  meaning: Meaning,
  open: Said[],
  { canons, ideaCount }: Among,
  signal: AbortSignal,
): Promise<Sifted | undefined> {
  const all = clausesIn(open)
  const clauses = all.slice(0, mostClauses)
  const nearest = await meaning.nearest(
    clauses.map(({ part }) => withoutFraming(part.text)),
    { canons, kinds: ['rejection'], count: ideasEach },
    signal,
  )
  if (!nearest) return undefined

  const leads = clauses
    .flatMap((clause, at) =>
      (nearest[at] ?? []).map(({ entry, cosine }) => leadOf(clause, ideaOf(entry), cosine)),
    )
    .filter((lead) => worthAsking(lead) && !isUndone(lead.idea, lead.part.words))
    .sort((one, other) => priorOf(other) - priorOf(one))
  const asked = leads.slice(0, mostPairs)
  const inferences = await meaning.infer(asked.map(questionOf), signal)
  if (!inferences) return undefined

  const passedOver = leads.slice(mostPairs).filter(({ cosine }) => cosine >= closeCosine)
  const unread = new Set([...all.slice(mostClauses), ...passedOver].map(({ quote }) => quote))
  for (const { quote } of asked) unread.delete(quote)
  return {
    suspicions: suspicionsFrom(asked, inferences, ideaCount),
    unread: unread.size,
    clears: ({ idea, quote, sureness }) =>
      sureness === 'doubt' && asked.some((lead) => lead.idea === idea && lead.quote === quote),
  }
}

function clausesIn(open: Said[]): Clause[] {
  return open.flatMap(({ quote, parts }, at) => {
    const around = [...(open[at - 1]?.parts ?? []), ...parts]
    const declined = around.filter(({ stance }) => stance === 'declines')
    return parts
      .filter(({ stance, words }) => stance !== 'declines' && words.some((word) => word.isTelling))
      .map((part) => ({ quote, part, declined }))
  })
}

function leadOf({ quote, part, declined }: Clause, idea: Idea, cosine: number): Lead {
  const stems = new Set(declined.flatMap(({ words }) => words.map(({ stem }) => stem)))
  const isAlternative = idea.terms.some(({ stem, role }) => role !== 'verb' && stems.has(stem))
  return { quote, part, idea, cosine, isAlternative }
}

/** Of the wordings tried, this one best told a revival from another proposal on its subject. */
function questionOf({ part, idea }: Lead): [premise: string, hypothesis: string] {
  const isInfinitive = idea.isAction && !/^\S{2,}(?<!br|spr|sw|str)ing\b/i.test(idea.text)
  return [
    `The suggestion is: ${lowered(withoutFraming(part.text))}.`,
    `The suggestion is ${isInfinitive ? 'to ' : ''}${lowered(idea.text)}.`,
  ]
}

function lowered(text: string): string {
  return text.replace(/^(?!I\b)\p{Lu}(?=\p{Ll}*(?:\P{L}|$))/u, (letter) => letter.toLowerCase())
}

/** A sentence is held to the idea that it fits best. */
function suspicionsFrom(asked: Lead[], inferences: Inference[], ideaCount: number): Suspicion[] {
  const best = new Map<Part, { lead: Lead; score: number }>()
  for (const [at, lead] of asked.entries()) {
    const inference = inferences[at]
    if (!inference) continue
    const score = scoreOf(lead, inference, ideaCount)
    if (score > (best.get(lead.part)?.score ?? -Infinity)) best.set(lead.part, { lead, score })
  }

  return [...best.values()].flatMap(({ lead: { idea, quote }, score }) => {
    const sureness = surenessFrom(score)
    return sureness ? [{ idea, quote, sureness, by: 'local_model' as const }] : []
  })
}
