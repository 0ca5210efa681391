import { sha256 } from '../../../base/ids.ts'
import type {
  AuditEntry,
  GateDecision,
  GatePolicy,
  GovernedKind,
  driftScale,
  Verdict,
} from '../../../contract/index.ts'
import type { Examination } from '../governed-action.ts'

/** What stays when an entry's words are erased. Nothing here may quote anyone. */
export interface Facts {
  policy?: GatePolicy
  tried?: AuditEntry['tried']
  /** One for each finding, and then one for each doubt. */
  marks?: (keyof typeof driftScale.weights)[]
  notRun?: number
  points?: number
  decision?: GateDecision
}

export interface Words extends Partial<Examination> {
  summary: string
  via?: string
  text?: string
  /** The notes that it touches, so that erasing one finds this entry. */
  notes?: string[]
  /** One for each mark. */
  fingerprints?: string[]
}

export interface NewEntry {
  type: AuditEntry['type']
  personId: string
  agentId?: string
  conversationId?: string
  about?: number
  kind?: GovernedKind
  verdict?: Verdict
  drift?: number
  facts: Facts
  words: Words
}

export interface EntryRow {
  number: number
  personId: string
  agentId: string | null
  conversationId: string | null
  at: string
  type: AuditEntry['type']
  about: number | null
  kind: GovernedKind | null
  verdict: Verdict | null
  drift: number | null
  /** JSON, with a salt of its own. */
  facts: string
  wordsHash: string
  /** JSON, with a salt of its own. Null once erased. */
  words: string | null
}

export const entryColumns = `person_id AS personId, agent_id AS agentId,
  conversation_id AS conversationId, at, type, about, kind, verdict, drift, facts,
  words_hash AS wordsHash, words`

export interface Link {
  number: number
  /** The hash of a person's id. It tells an erased person's entries from removed ones. */
  owner: string
  seal: string
  hash: string
}

export function sealOf(row: EntryRow): string {
  const { personId, agentId, conversationId, at, type, about, kind, verdict, drift } = row
  const fixed = [personId, agentId, conversationId, at, type, about, kind, verdict, drift]
  return sha256(JSON.stringify([...fixed, row.facts, row.wordsHash]))
}

export function hashOf(before: string, { number, owner, seal }: Omit<Link, 'hash'>): string {
  return sha256(`${before}|${number}|${owner}|${seal}`)
}
