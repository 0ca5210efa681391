import type { AgentCaller } from '../../base/caller.ts'
import type { CheckNotRun, Finding, GovernedKind, ValidatorName } from '../../contract/index.ts'
import type { Effect } from '../pipeline/index.ts'
import type { Canon } from './entries.ts'

/** Something that an agent is about to say or do. */
export interface GovernedAction {
  kind: GovernedKind
  caller: AgentCaller
  /** Where it comes from, as people are shown it: "conversation", "workflow", a program's name. */
  via: string
  conversationId?: string
  /** A few words, such as "Reply" or "Write core/food.md". */
  summary: string
  /** The words that it adds: the reply, or the new lines of a note or a file. May be empty. */
  text: string
  /** The notes that a reply's prompt carried or recalled. The reply is not stored yet. */
  read?: { id: string; revision: string }[]
  /** Absent for a reply. */
  tool?: { name: string; input: unknown; effects: Effect[] }
}

export interface Examination {
  findings: Finding[]
  doubts: Finding[]
  notRun: CheckNotRun[]
}

/** Records nothing. If `examine` throws, the gate says that this validator could not run. */
export interface Validator {
  name: ValidatorName
  examine(action: GovernedAction, canons: Canon[], signal: AbortSignal): Promise<Examination>
}
