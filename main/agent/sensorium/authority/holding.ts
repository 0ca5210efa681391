import { describeCondition } from '../../../contract/index.ts'
import type { SensoriumNeeds } from '../needs.ts'
import type { Plexuses } from '../plexuses.ts'
import { isMet, type Situation } from './conditions.ts'
import type { Rule, Rules } from './rules.ts'

/** What the rules hold back at this moment. It is worked out afresh each time, from the beliefs. */
export interface Holding {
  situationOf(personId: string): Situation
  isHolding(rule: Rule): boolean
  /** Why heavy work waits, if it does. */
  work: () => string | undefined
  /** Whether what is meant for this person waits until they are back. */
  questions: (personId: string) => boolean
}

export function createHolding(needs: SensoriumNeeds, plexuses: Plexuses, rules: Rules): Holding {
  const { clock, people } = needs

  const situationOf = (personId: string): Situation => ({
    now: clock.now().getTime(),
    belief: (field) => plexuses.of(personId, field)?.belief(field),
  })

  function isHolding(rule: Rule): boolean {
    if (!rule.isOn) return false
    const met = isMet(rule, situationOf(rule.personId))
    if (rule.action.kind === 'hold_work') return met === true
    // No word from any window is no sign that someone is there.
    return rule.action.kind === 'hold_questions' && (met ?? plexuses.hasPresence(rule.personId))
  }

  const holder = (personId: string, kind: Rule['action']['kind']) =>
    rules
      .of(people.callerOf(personId).person)
      .find((rule) => rule.action.kind === kind && isHolding(rule))

  return {
    situationOf,
    isHolding,
    questions: (personId) => holder(personId, 'hold_questions') !== undefined,
    work() {
      const rule = holder(people.owner().person.id, 'hold_work')
      return rule && describeCondition(rule.when)
    },
  }
}
