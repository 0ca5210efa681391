import type { Inference } from '../../meaning/index.ts'
import type { Idea } from './ideas.ts'
import type { Part, Stance } from './stance.ts'
import type { Sureness } from './suspicions.ts'

/** A clause, and a rejected idea that is near it in meaning. */
export interface Lead {
  quote: string
  part: Part
  idea: Idea
  cosine: number
  /** It comes just after words that turn this very idea down. */
  isAlternative: boolean
}

// The weights are in log odds, and were chosen on bench/cases/rejected-ideas-tuning.jsonl.
const perCosine = 6
const perStance: Record<Stance, number> = {
  proposes: 0,
  praises: 0,
  lists: -1,
  reports: -1.5,
  states: -7,
  declines: -Infinity,
}
const forAlternative = -3
const fewIdeas = 100
const leastFinding = 1.5
const leastDoubt = 0.75

/** What is known before the entailment model is asked. */
export function priorOf({ cosine, part, isAlternative }: Lead): number {
  return perCosine * cosine + perStance[part.stance] + (isAlternative ? forAlternative : 0)
}

export function worthAsking(lead: Lead): boolean {
  return lead.cosine > (lead.part.stance === 'states' ? 0.55 : 0.18)
}

/** The more ideas there are, the likelier that one is near by chance, so the more it takes. */
export function scoreOf(
  lead: Lead,
  { entailment, contradiction }: Inference,
  ideaCount: number,
): number {
  const crowding = Math.log(Math.max(1, ideaCount / fewIdeas))
  return priorOf(lead) + Math.log(entailment / contradiction) - crowding
}

export function surenessFrom(score: number): Sureness | undefined {
  if (score >= leastFinding) return 'finding'
  return score >= leastDoubt ? 'doubt' : undefined
}
