import { excerpt } from '../../../../base/text.ts'
import type { CheckMeans, Finding } from '../../../../contract/index.ts'
import { cited } from '../../entries.ts'
import type { Examination } from '../../governed-action.ts'
import type { Idea } from './ideas.ts'

export type Sureness = 'finding' | 'doubt'

/** That a sentence brings an idea back. */
export interface Suspicion {
  idea: Idea
  quote: string
  sureness: Sureness
  by: CheckMeans
}

/** One is enough to hold an action back, and a person reads them all. */
export const mostFindings = 20

/** Each sentence and idea once, and no doubt about a sentence that has a finding. */
export function reportOn(suspicions: Suspicion[]): Omit<Examination, 'notRun'> {
  const findings = distinct(suspicions.filter(({ sureness }) => sureness === 'finding'))
  const quoted = new Set(findings.map(({ quote }) => quote))
  const doubts = distinct(suspicions.filter(({ quote }) => !quoted.has(quote)))
  return {
    findings: findings.slice(0, mostFindings).map(findingOf),
    doubts: doubts.slice(0, mostFindings).map(findingOf),
  }
}

function distinct(suspicions: Suspicion[]): Suspicion[] {
  const first = new Map<string, Suspicion>()
  for (const each of suspicions) {
    const key = `${each.idea.entry.id} ${each.quote}`
    if (!first.has(key)) first.set(key, each)
  }
  return [...first.values()]
}

function findingOf({ idea: { entry }, quote, sureness, by }: Suspicion): Finding {
  const does = sureness === 'finding' ? 'brings back' : 'may bring back'
  const why = entry.reason ? `: ${excerpt(entry.reason, 200)}` : ''
  const reason = `This ${does} "${excerpt(entry.text, 200)}", which was rejected${why}`
  return {
    validator: 'rejected',
    reason: /[.!?…]$/.test(reason) ? reason : `${reason}.`,
    quote,
    entry: cited(entry),
    by,
  }
}
