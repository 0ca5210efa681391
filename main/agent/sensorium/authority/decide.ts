import { describeCondition, type RuleDraft } from '../../../contract/index.ts'
import { type Notable, oldestEvidenceMs } from '../plexus/index.ts'
import { holds, holdsBack, type Situation } from './conditions.ts'

/** A notable that proposes an action, by a rule. */
export interface Impulse {
  notable: Notable
  rule: RuleDraft & { id: string; actedAt: string | null }
}

/** The fifth stage. An impulse that is accepted is an intention, and only an intention acts. */
export type Authority =
  { verdict: 'accepted' } | { verdict: 'ask' } | { verdict: 'refused'; why: string }

export function decide({ notable, rule }: Impulse, at: Situation): Authority {
  const refused = (why: string): Authority => ({ verdict: 'refused', why })
  const restedMs = rule.actedAt === null ? Infinity : Math.abs(at.now - Date.parse(rule.actedAt))

  if (at.now - notable.at > oldestEvidenceMs) return refused('its evidence is over 30 s old')
  if (rule.unless && holds(rule.unless, at)) return refused(describeCondition(rule.unless))
  if (restedMs < rule.restMinutes * 60_000 && !holdsBack(rule))
    return refused(`the rule rests for ${rule.restMinutes} min after it has acted`)
  return { verdict: rule.askFirst ? 'ask' : 'accepted' }
}
