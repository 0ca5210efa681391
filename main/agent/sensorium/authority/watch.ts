import { plural } from '../../../base/text.ts'
import {
  describeCondition,
  describeValue,
  type FieldName,
  isStateCondition,
  senseFields,
} from '../../../contract/index.ts'
import type { Chronology } from '../chronology.ts'
import type { SensoriumNeeds } from '../needs.ts'
import type { Notable } from '../plexus/index.ts'
import type { Plexuses, Scope } from '../plexuses.ts'
import { fieldsOf, isMet, isSetOffBy } from './conditions.ts'
import type { Holding } from './holding.ts'
import { createIntentions } from './intentions.ts'
import type { Notices } from './notices.ts'
import type { Rule, Rules } from './rules.ts'

export interface Watch {
  /** Records notables, and holds them and the field that has just changed against the rules. */
  notice(scope: Scope, notables: Notable[], field?: FieldName): void
}

interface WatchParts {
  plexuses: Plexuses
  rules: Rules
  holding: Holding
  chronology: Chronology
  notices: Notices
}

/** A level that has crossed a line must come this far back before it can cross again. */
const slack = 0.02

export function createWatch(needs: SensoriumNeeds, parts: WatchParts): Watch {
  const { plexuses, rules, holding, chronology, notices } = parts
  const propose = createIntentions(needs, parts)

  /** A rule's own line is an edge like any other. */
  function crossing({ personId, when }: Rule, raised: Notable[]): Notable | undefined {
    if (!isStateCondition(when)) return undefined
    const { field } = when
    const plexus = plexuses.of(personId, field)
    const belief = plexus?.belief(field)
    const already = raised.find((notable) => notable.kind === when.kind && notable.field === field)
    if (already || !plexus || !belief) return already

    const stated = `${senseFields[field].title} is ${describeValue(field, belief.value)}.`
    const text =
      when.kind === 'is' ? stated : `${stated} A rule watches for when ${describeCondition(when)}.`
    const notable = {
      kind: 'crossed' as const,
      at: belief.at,
      field,
      text,
      evidence: plexus.behind(field),
    }
    chronology.add(personId, notable)
    return notable
  }

  function tellOfQuestions({ personId, actedAt }: Rule): void {
    const { count } = needs.store.one<{ count: number }>(
      `SELECT count(*) AS count FROM inbox_items
       WHERE person_id = ? AND state = 'open' AND created_at >= ?`,
      ...[personId, actedAt],
    )
    const text = `${plural(count, 'question')} waited for you in the inbox.`
    if (count > 0) notices.post(personId, { from: 'Croft', text, isPresence: true })
  }

  function followState(rule: Rule, raised: Notable[]): void {
    const situation = holding.situationOf(rule.personId)
    const met = isMet(rule, situation, rule.isMet ? slack : 0)
    if (met === undefined || met === rule.isMet) return

    rules.mark(rule, { isMet: met })
    const notable = met ? crossing(rule, raised) : undefined
    if (notable) propose(rule, notable, situation)
    else if (rule.action.kind === 'hold_questions') tellOfQuestions(rule)
  }

  function consider(rule: Rule, notables: Notable[], field: FieldName | undefined): void {
    const concerned = field !== undefined && fieldsOf(rule).includes(field)
    if (concerned && isStateCondition(rule.when)) followState(rule, notables)
    if (concerned && rule.action.kind === 'hold_questions') notices.release(rule.personId)

    const cause = notables.find((notable) => isSetOffBy(rule.when, notable))
    if (cause) propose(rule, cause, holding.situationOf(rule.personId))
  }

  return {
    notice(scope, notables, field) {
      for (const notable of notables) chronology.add(scope, notable)
      const concerned = needs.people.all().filter(({ id }) => (scope ?? id) === id)
      for (const rule of concerned.flatMap((person) => rules.of(person)))
        if (rule.isOn) consider(rule, notables, field)
    },
  }
}
