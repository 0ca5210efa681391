import {
  CroftError,
  type FieldName,
  isOn,
  isStateCondition,
  type RuleDraft,
  type SenseCondition,
  senseFields,
  type StateCondition,
} from '../../../contract/index.ts'
import {
  type Belief,
  checkedValue,
  isNear,
  known,
  nearFrom,
  nearnessOf,
  type Notable,
  saySame,
} from '../plexus/index.ts'

/** What one person's rules can see. */
export interface Situation {
  now: number
  belief: (field: FieldName) => Belief | undefined
}

/** Undefined stands for unknown. With `slack`, a level may be that far on the wrong side. */
export function holds(when: StateCondition, at: Situation, slack = 0): boolean | undefined {
  const belief = known(at.belief(when.field), at.now)
  if (!belief) return undefined
  if (when.kind === 'nears') return (nearnessOf(belief) ?? 0) >= nearFrom - 2 * slack

  if (when.kind === 'is') {
    if (when.field === 'proximity' && isOn(when.value)) return isNear(belief, at.now)
    return saySame(when.field, belief.value, when.value)
  }
  const beyond = (Number(belief.value) - when.value) * (when.kind === 'above' ? 1 : -1)
  return beyond > (senseFields[when.field].kind === 'level' ? -slack : 0)
}

/** For a rule on a state. An exception that is unknown does not excuse. */
export function isMet({ when, unless }: RuleDraft, at: Situation, slack = 0): boolean | undefined {
  if (!isStateCondition(when)) return false
  return unless && holds(unless, at) ? false : holds(when, at, slack)
}

/** For a rule on an event. */
export function isSetOffBy(when: SenseCondition, notable: Notable): boolean {
  if (when.kind !== notable.kind || isStateCondition(when)) return false
  if ('field' in when) return when.field === notable.field
  return !('source' in when) || when.source === undefined || when.source === notable.source
}

export function fieldsOf({ when, unless }: RuleDraft): FieldName[] {
  if (when.kind === 'squeeze') return unless ? ['grip', unless.field] : ['grip']
  return [when, unless].flatMap((each) => (each && 'field' in each ? each.field : []))
}

export const holdsBack = ({ action }: RuleDraft): boolean => action.kind.startsWith('hold_')

/** Refuses a rule that could never do anything. */
export function requireSound(rule: RuleDraft): void {
  for (const when of [rule.when, rule.unless]) if (when && 'field' in when) requireFitting(when)
  if (!holdsBack(rule)) return
  if (!isStateCondition(rule.when)) throw unsound('Something can wait only while a state lasts.')
  if (rule.askFirst) throw unsound('A rule that only lets things wait does not ask first.')
}

function requireFitting(when: Extract<SenseCondition, { field: FieldName }>): void {
  const { title, kind, bound } = senseFields[when.field]
  if (when.kind === 'nears' && !bound) throw unsound(`"${title}" has no bound to near.`)
  if (when.kind === 'trend' && kind !== 'level') throw unsound(`"${title}" has no trend.`)
  if ('value' in when) checkedValue(when.field, when.value)
  if (['above', 'below'].includes(when.kind) && !['level', 'count'].includes(kind))
    throw unsound(`"${title}" is not above or below anything. Use "is".`)
}

const unsound = (why: string) => new CroftError('invalid_input', why)
