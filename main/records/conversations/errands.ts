import type { Store } from '../../base/store/index.ts'

/**
 * The terms of a conversation that Croft began for some work. Nobody watches it, so its agent is a
 * scoped author. Nothing is recalled into it, and it is never recalled from.
 */
export interface Errand {
  /** What it is for, as the audit log shows it: "workflow", "reflection". */
  via: string
  /** Globs over the names of tools. With null, all but those that can run any workflow. */
  tools: string[] | null
  /** Left out of the list of conversations. The feature that began it shows it. */
  isHidden?: boolean
  /** The one model to ask, in place of the agent's route. Its caps and locality still hold. */
  providerId?: string
  /** Of tool calls, if fewer than a turn usually has. */
  mostRounds?: number
  /** No model on the internet is asked, whatever the agent's own setting. */
  localOnly?: boolean
  costCap?: CostCap
}

/** A bound on some work, which is checked before each request. Amounts are in US dollars. */
export interface CostCap {
  dollars: number
  /** What the work has cost so far. */
  spent: number
  /** Whether a model with no known price is asked, although the cap cannot count it. */
  allowUnpriced: boolean
}

export function errandOf(store: Store, conversationId: string): Errand | undefined {
  const sql = 'SELECT terms FROM errands WHERE conversation_id = ?'
  const row = store.get<{ terms: string }>(sql, conversationId)
  return row && (JSON.parse(row.terms) as Errand)
}

/** For a query on `conversations`. */
export const isListed = `NOT EXISTS (
  SELECT 1 FROM errands WHERE conversation_id = conversations.id AND terms ->> 'isHidden')`
