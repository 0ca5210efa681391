import { z } from 'zod'
import { citedEntry } from './governed.ts'

export const validatorName = z.enum(['memory', 'rejected', 'grounding', 'invariant'])
export type ValidatorName = z.infer<typeof validatorName>

/** From the mildest to the severest. */
export const verdicts = ['pass', 'warn', 'repair', 'reground', 'escalate', 'abandon'] as const
export const verdict = z.enum(verdicts)
export type Verdict = z.infer<typeof verdict>

/** A `decision` is an action that settles something for later, such as publishing a workflow. */
export const governedKind = z.enum(['reply', 'note', 'tool', 'decision'])
export type GovernedKind = z.infer<typeof governedKind>

export const checkMeans = z.enum(['deterministic', 'local_model', 'chat_model'])
export type CheckMeans = z.infer<typeof checkMeans>

export const finding = z.object({
  validator: validatorName,
  /** One sentence for a person, which names the evidence. */
  reason: z.string(),
  /** The action's own words that it rests on, exactly as they stand there. */
  quote: z.string().optional(),
  /** The governed entry that it goes against. Grounding has none. */
  entry: citedEntry.optional(),
  by: checkMeans,
  /** What may stand in place of `quote`, where that is certain. */
  mend: z.string().optional(),
  /** The response that the broken rule asks for, where its maker chose one. */
  asks: verdict.optional(),
})
export type Finding = z.infer<typeof finding>

/** A check, or a part of one, that gave no answer. It never counts as passed. */
export const checkNotRun = z.object({
  validator: validatorName,
  means: checkMeans,
  /** `absent`: its model was never installed or chosen. That alone escalates nothing. */
  why: z.enum(['absent', 'failed', 'undecided']),
  reason: z.string(),
})
export type CheckNotRun = z.infer<typeof checkNotRun>

export const ruling = z.object({
  verdict,
  findings: z.array(finding),
  /** What looked wrong, but not clearly enough to be a finding. */
  doubts: z.array(finding),
  notRun: z.array(checkNotRun),
  /** Its entry in the audit log. A preview has none. */
  auditId: z.string().optional(),
  /** The conversation's drift after it. */
  drift: z.number().optional(),
})
export type Ruling = z.infer<typeof ruling>

export const gatePolicy = z.enum(['relaxed', 'standard', 'strict'])
export type GatePolicy = z.infer<typeof gatePolicy>
