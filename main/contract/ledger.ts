import { z } from 'zod'
import { failure } from './errors.ts'
import { timestamp } from './method.ts'
import { authorship, describeVersion, subject, version } from './subjects.ts'

export const claimStatus = z.enum(['supported', 'refuted', 'stale', 'unknown'])
export type ClaimStatus = z.infer<typeof claimStatus>

export const evidence = z.object({
  id: z.string(),
  /** Null for a bare observation, which no check asked for. */
  checkId: z.string().nullable(),
  supports: z.boolean(),
  /** `observed`: an instrument saw it. `asserted`: a person, an agent or a model said so. */
  basis: z.enum(['observed', 'asserted']),
  content: z.string(),
  locator: z.string().optional(),
  /** Who said so, where someone did. */
  by: authorship.optional(),
  version,
  /** The run that shows it. Null where there is none, as for a question about a project. */
  runId: z.string().nullable(),
  /** The step of that run. Empty for the run as a whole. */
  path: z.string(),
  /** The run's outside calls came from a cassette. */
  replayed: z.boolean(),
  /** When the behaviour happened, not when it was checked. */
  at: timestamp,
})
export type Evidence = z.infer<typeof evidence>

/** What it says of which version, and where it came from. Not its content. */
export function describeVerdict(said: Evidence): string {
  const { supports, basis, by, version, runId, path, replayed } = said
  const source = [
    by ? `${basis} by ${by.name}` : basis,
    runId !== null && `run ${runId}`,
    path,
    replayed && 'replayed',
  ].filter(Boolean)
  return `${supports ? 'supports' : 'refutes'} ${describeVersion(version)} (${source.join(', ')})`
}

/** An external check's open question. `inbox.answer` takes its id. */
export const todo = z.object({
  id: z.string(),
  checkId: z.string(),
  question: z.string(),
  version,
  runId: z.string().nullable(),
  path: z.string(),
  at: timestamp,
})
export type Todo = z.infer<typeof todo>

export const skipReason = z.enum([
  'policy',
  'budget',
  'cannot_run',
  'unknown_version',
  'denied',
  'unapproved',
  'not_executed',
  'tree_changed',
])
export type SkipReason = z.infer<typeof skipReason>

/** What became of a check on one occasion. `planned`: it is a to-do. */
export const checkOutcome = z.object({
  state: z.enum(['pending', 'ran', 'planned', 'skipped']),
  reason: skipReason.optional(),
  /** The cause of a skip, as a sentence. */
  detail: z.string().optional(),
})
export type CheckOutcome = z.infer<typeof checkOutcome>

export const claimStanding = z.object({
  id: z.string(),
  text: z.string(),
  /** Computed on read, for this subject's active version. */
  status: claimStatus,
  /** Nothing that decides the status was observed. */
  assertedOnly: z.boolean(),
  /** An active check has nothing on the active version. */
  unverified: z.boolean(),
  /** The newest evidence behind the status. */
  latest: evidence.nullable(),
  todos: z.array(todo),
})
export type ClaimStanding = z.infer<typeof claimStanding>

const ledgerClaim = claimStanding.extend({
  checks: z.array(z.object({ id: z.string(), summary: z.string(), lastVerify: checkOutcome })),
})
export type LedgerClaim = z.infer<typeof ledgerClaim>

/** What some work is claimed to do, and what the evidence says. Steps are listed apart from workflows. */
export const ledger = z.object({
  /** `failed`: the pass broke off, so the evidence is not all in. */
  state: z.enum(['pending', 'settled', 'failed']),
  error: failure.optional(),
  subjects: z.array(subject.extend({ version, claims: z.array(ledgerClaim) })),
})
export type Ledger = z.infer<typeof ledger>
