import { z } from 'zod'
import { checkNotRun, finding, gatePolicy, governedKind, ruling, verdict } from './findings.ts'
import { limits } from './limits.ts'
import { cursor, type Method, nothing, timestamp } from './method.ts'

/** Every number behind drift. Changing one changes how old conversations replay. */
export const driftScale = {
  /** Points for a finding that stops an action, for one that only warns, and for a doubt. */
  weights: { fault: 30, warning: 6, doubt: 3 },
  /** So that no single reply, even with its repair and its re-ground, ends a calm conversation. */
  mostPerAction: 40,
  /** So that warnings alone, however many, never bring a conversation near its end. */
  mostWithoutFault: 6,
  /** What is left of the drift after each further action. */
  kept: 0.9,
  /** What is left once a re-ground has led to an action with no fault. */
  keptAfterReground: 0.5,
  reground: 60,
  abandon: 120,
} as const

/** `person` is a child or a guest: the least that holds for all of their agents. */
export const policyTarget = z.object({
  kind: z.enum(['agent', 'project', 'person']),
  name: z.string(),
})
export type PolicyTarget = z.infer<typeof policyTarget>

const policySetting = policyTarget.extend({
  /** Null where nobody has chosen. */
  policy: gatePolicy.nullable(),
  /** Whether a chat model is asked about doubts. */
  judge: z.boolean(),
  /** For an agent: what holds, once its projects and an adult's word are counted. */
  inForce: gatePolicy.optional(),
})
export type PolicySetting = z.infer<typeof policySetting>

/** What a person made of an action that was held back. */
export const gateDecision = z.enum(['allowed', 'edited', 'refused'])
export type GateDecision = z.infer<typeof gateDecision>

const auditFinding = finding.extend({ falseAlarm: z.boolean().optional() })

export const auditEntry = z.object({
  id: z.string(),
  at: timestamp,
  type: z.enum(['ruling', 'decision', 'false_alarm', 'false_alarm_undone', 'policy', 'erasure']),
  agent: z.string().nullable(),
  conversationId: z.string().nullable(),
  /** The ruling that this entry is about. */
  about: z.string().nullable(),
  kind: governedKind.nullable(),
  verdict: verdict.nullable(),
  policy: gatePolicy.nullable(),
  /** What was tried just before it. */
  tried: z.array(z.enum(['repair', 'reground'])),
  /** What it added to the conversation's drift, or took off, and the drift after it. */
  points: z.number(),
  drift: z.number().nullable(),
  /** These outlast the text. */
  counts: z.object({ findings: z.int(), doubts: z.int(), notRun: z.int() }),
  decision: gateDecision.nullable(),
  /** Its words went with a conversation or a note. The fields below are then empty. */
  erased: z.boolean(),
  summary: z.string(),
  via: z.string().nullable(),
  /** The start of the action's words, where something was found or doubted. Lists leave it out. */
  text: z.string().nullable(),
  findings: z.array(auditFinding),
  doubts: z.array(auditFinding),
  notRun: z.array(checkNotRun),
  hash: z.string(),
})
export type AuditEntry = z.infer<typeof auditEntry>

const falseAlarm = z.object({
  id: z.string(),
  auditId: z.string(),
  agent: z.string().nullable(),
  at: timestamp,
  /** Null once its words are erased. It is remembered all the same. */
  finding: finding.nullable(),
})
export type FalseAlarm = z.infer<typeof falseAlarm>

const auditCheck = z.object({
  entries: z.int(),
  /** The first entry that is not as it was written. Null where the chain is whole. */
  broken: z.object({ id: z.string(), reason: z.string() }).nullable(),
})
export type AuditCheck = z.infer<typeof auditCheck>

export const gateMethods = {
  'gate.preview': {
    summary: 'What the gate would make of a text from an agent. Records nothing.',
    access: 'agent',
    input: z.object({
      agent: z.string(),
      kind: z.enum(['reply', 'note']),
      text: z.string().max(limits.messageCharacters),
      /** Also asks the agent's chat model about doubts. */
      judge: z.boolean().default(false),
    }),
    output: ruling.extend({ policy: gatePolicy }),
  },
  'gate.policies': {
    summary: 'The policy of each of your agents and projects and, for an adult, of each child.',
    access: 'person',
    input: nothing,
    output: z.object({ policies: z.array(policySetting), least: gatePolicy }),
  },
  'gate.setPolicy': {
    summary: 'Sets how strictly an agent, a project or a child is gated. Null withdraws a choice.',
    access: 'person',
    input: z.object({
      target: policyTarget,
      policy: gatePolicy.nullish(),
      judge: z.boolean().optional(),
    }),
    output: nothing,
  },
  'gate.drift': {
    summary: "A conversation's drift, with the newest audit entries that moved it, oldest first.",
    access: 'person',
    input: z.object({ conversationId: z.string() }),
    output: z.object({ drift: z.number(), steps: z.array(auditEntry), hasEarlier: z.boolean() }),
  },
  'gate.markFalseAlarm': {
    summary: 'Remembers that a finding was wrong. `finding` counts from 0, and on into the doubts.',
    access: 'person',
    input: z.object({ auditId: z.string(), finding: z.int().min(0) }),
    output: z.object({ id: z.string() }),
  },
  'gate.falseAlarms': {
    summary: 'Your false alarms, newest first.',
    access: 'person',
    input: z.object({ cursor, limit: z.int().min(1).max(200).default(50) }),
    output: z.object({ falseAlarms: z.array(falseAlarm), next: z.string().optional() }),
  },
  'gate.undoFalseAlarm': {
    summary: 'Lets those words raise their finding again.',
    access: 'person',
    input: z.object({ id: z.string() }),
    output: nothing,
  },
  'audit.list': {
    summary: 'Your entries of the audit log, newest first. `flagged` leaves out what just passed.',
    access: 'person',
    input: z.object({
      agent: z.string().optional(),
      conversationId: z.string().optional(),
      kind: governedKind.optional(),
      verdict: verdict.optional(),
      flagged: z.boolean().default(false),
      cursor,
      limit: z.int().min(1).max(200).default(50),
    }),
    output: z.object({ entries: z.array(auditEntry), next: z.string().optional() }),
  },
  'audit.read': {
    summary: 'One entry of the audit log, and those that were written about it later.',
    access: 'person',
    input: z.object({ id: z.string() }),
    output: z.object({ entry: auditEntry, later: z.array(auditEntry) }),
  },
  'audit.verify': {
    summary: "Checks the whole household's chain. `entries` counts only your own.",
    access: 'person',
    input: nothing,
    output: auditCheck,
  },
} as const satisfies Record<string, Method>
