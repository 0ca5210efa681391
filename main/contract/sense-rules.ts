import { z } from 'zod'
import { cursor, displayName, type Method, nothing, timestamp } from './method.ts'
import {
  describeValue,
  type FieldName,
  fieldName,
  senseFields,
  senseValue,
} from './sense-fields.ts'

/** These are true or false at any moment. */
const stateCondition = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['above', 'below']), field: fieldName, value: z.number() }),
  z.object({ kind: z.literal('is'), field: fieldName, value: senseValue }),
  z.object({ kind: z.literal('nears'), field: fieldName }),
])
export type StateCondition = z.infer<typeof stateCondition>

const condition = z.discriminatedUnion('kind', [
  ...stateCondition.options,
  z.object({ kind: z.literal('trend'), field: fieldName }),
  /** Without a source, any. */
  z.object({ kind: z.enum(['silent', 'recovered']), source: displayName.optional() }),
  z.object({ kind: z.literal('squeeze') }),
])
export type SenseCondition = z.infer<typeof condition>

const senseAction = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['notify', 'hold_work', 'hold_questions']) }),
  z.object({ kind: z.literal('wake'), agent: z.string(), prompt: z.string().max(4000).optional() }),
])
export type SenseAction = z.infer<typeof senseAction>

const ruleDraft = z.object({
  when: condition,
  unless: stateCondition.optional(),
  action: senseAction,
  /** Each time, a person's yes is asked for in the inbox. */
  askFirst: z.boolean().default(false),
  /** The least time between two of its actions. */
  restMinutes: z.int().min(1).max(10_080).default(10),
  isOn: z.boolean().default(true),
})
export type RuleDraft = z.infer<typeof ruleDraft>

const senseRule = ruleDraft.extend({
  id: z.string(),
  isDefault: z.boolean(),
  /** For a default: whether it is no longer as it began. */
  isChanged: z.boolean(),
  /** Why nothing can set it off as things stand, if that is so. */
  cannot: z.string().nullable(),
  /** For a rule that holds something back: whether it does now. */
  isHolding: z.boolean(),
  actedAt: timestamp.nullable(),
})
export type SenseRule = z.infer<typeof senseRule>

export const bodyActs = ['notify', 'keep_awake', 'screen_off', 'suspend', 'eject'] as const
const bodyAct = z.enum(bodyActs)
export type BodyAct = z.infer<typeof bodyAct>

export const actTitles: Record<BodyAct, string> = {
  notify: 'Show a notification',
  keep_awake: 'Keep the computer awake',
  screen_off: 'Turn off the screen',
  suspend: 'Suspend the computer',
  eject: 'Eject a drive',
}

const actPolicy = z.enum(['allow', 'ask', 'never'])
export type ActPolicy = z.infer<typeof actPolicy>

const notice = z.object({
  id: z.int(),
  at: timestamp,
  /** An agent's name, or "Croft". */
  from: z.string(),
  text: z.string(),
  /** `waiting`: kept until its person is there. */
  state: z.enum(['waiting', 'shown', 'read']),
})
export type SenseNotice = z.infer<typeof notice>

export const senseRuleMethods = {
  'senses.settings': {
    summary: "Whether your presence is on, the owner's policy on each act, and what is held back.",
    access: 'person',
    input: nothing,
    output: z.object({
      presence: z.boolean(),
      acts: z.record(bodyAct, z.object({ policy: actPolicy, cannot: z.string().nullable() })),
      /** Why heavy work waits, if it does. */
      workWaits: z.string().nullable(),
      /** Whether your questions and notices are being kept for your return. */
      questionsWait: z.boolean(),
    }),
  },
  'senses.setPolicy': {
    summary: 'Says whether agents may do an act unasked, after a yes, or never.',
    access: 'owner',
    input: z.object({ act: bodyAct, policy: actPolicy }),
    output: nothing,
  },
  'senses.rules': {
    summary: 'Your rules, the defaults first.',
    access: 'adult',
    input: nothing,
    output: z.object({ rules: z.array(senseRule) }),
  },
  'senses.setRule': {
    summary: 'Adds a rule or, with `id`, replaces one.',
    access: 'adult',
    input: ruleDraft.extend({ id: z.string().optional() }),
    output: senseRule,
  },
  'senses.removeRule': {
    summary: 'Removes a rule. A default goes back to how it began.',
    access: 'adult',
    input: z.object({ id: z.string() }),
    output: nothing,
  },
  'notices.list': {
    summary: 'What rules and agents have told you, newest first.',
    access: 'person',
    input: z.object({ limit: z.int().min(1).max(200).default(50), cursor }),
    output: z.object({ notices: z.array(notice), unread: z.int(), next: z.string().optional() }),
  },
  'notices.latest': {
    summary:
      'When the newest open question or unread notice came that is not being kept. A locked window is told for the household, and not whose it is.',
    access: 'anyone',
    input: nothing,
    output: z.object({ at: timestamp.nullable() }),
  },
  'notices.markRead': {
    summary: 'Marks a notice as read, or all of them.',
    access: 'person',
    input: z.object({ id: z.int().optional() }),
    output: nothing,
  },
} as const satisfies Record<string, Method>

export function isStateCondition(when: SenseCondition): when is StateCondition {
  return ['above', 'below', 'is', 'nears'].includes(when.kind)
}

/** Where a field's title would make a poor subject. */
const subjects: Partial<Record<FieldName, string>> = {
  charging: 'the computer',
  locked: 'the screen',
  touch: 'the device',
  usb: 'the number of USB devices',
  displays: 'the number of displays',
}

/** "disk in use is above 97%". */
export function describeCondition(when: SenseCondition): string {
  if (when.kind === 'squeeze') return 'the grip is squeezed'
  if (!('field' in when)) {
    const source = when.source === undefined ? 'any source' : `"${when.source}"`
    return `${source} ${when.kind === 'silent' ? 'falls silent' : 'recovers'}`
  }

  const { title, bound } = senseFields[when.field]
  const name =
    subjects[when.field] ?? title.replace(/^[A-Z](?![A-Z])/, (initial) => initial.toLowerCase())
  if (when.kind === 'trend') return `the trend of ${name} changes`
  if (when.kind === 'nears') return `${name} nears ${describeValue(when.field, bound?.at ?? null)}`
  const relation = when.kind === 'is' ? 'is' : `is ${when.kind}`
  return `${name} ${relation} ${describeValue(when.field, when.value)}`
}

/** As a person says it in a rule of their own. */
export function describeOwnCondition(when: SenseCondition): string {
  const isOfThem = when.kind === 'is' && when.field === 'attended'
  return isOfThem ? `I am ${describeValue(when.field, when.value)}` : describeCondition(when)
}

export function describeSenseAction(action: SenseAction): string {
  if (action.kind === 'wake') return `wake ${action.agent}`
  return {
    notify: 'tell me',
    hold_work: 'let heavy work wait',
    hold_questions: 'keep questions and notices until I am back',
  }[action.kind]
}

/** "When battery charge is below 20%, let heavy work wait, unless the computer is plugged in." */
export function describeSenseRule({ when, unless, action }: RuleDraft): string {
  const exception = unless ? `, unless ${describeOwnCondition(unless)}` : ''
  return `When ${describeOwnCondition(when)}, ${describeSenseAction(action)}${exception}.`
}
