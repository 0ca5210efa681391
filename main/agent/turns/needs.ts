import type { AgentCaller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Draft, Message, Recalled } from '../../contract/index.ts'
import type { Gate, Governed } from '../../guards/integrity/index.ts'
import type { Actor, Pipeline } from '../../guards/pipeline/index.ts'
import type { Meter, Models, Router } from '../../models/index.ts'
import type { Conversations, Turn } from '../../records/conversations/index.ts'
import type { Inbox } from '../../records/inbox/index.ts'
import type { Door } from '../../records/vault/index.ts'
import type { Composer, CutDetector, Recaller, RecallingNeeds } from '../context/index.ts'

export interface TurnNeeds extends Foundation, RecallingNeeds {
  conversations: Conversations
  compose: Composer
  wasCutUnannounced: CutDetector
  models: Models
  router: Router
  meter: Meter
  pipeline: Pipeline
  gate: Gate
  governed: Pick<Governed, 'inForce'>
  inbox: Inbox
  door: Pick<Door, 'screenFor'>
  callerOf: (personId: string, agentId: string) => AgentCaller
  /** In some conversations an agent has fewer rights than its own. */
  actorOf: (caller: AgentCaller, conversationId?: string) => Actor
  /** Fails unless the agent's key is whole. */
  requireKey: (agentId: string) => unknown
}

/** Waiting for the model, streaming its words, running a tool, or retrying a request that failed. */
export type Activity = 'thinking' | 'speaking' | 'processing' | 'straining'

/** A turn that this process is driving. */
export interface LiveTurn {
  turn: Turn
  activity: Activity
  signal: AbortSignal
  /** The reply being streamed. It is stored when it ends, never token by token. */
  draft: Draft | null
  /** Whether the draft was begun under the strict policy, and so reaches nobody. */
  isWithheld?: boolean
  /** Whether any entry bound the agent when the model was last asked. */
  isGoverned?: boolean
  /** The model that was last asked. */
  model?: Message['model']
  /** The ids of the providers that have failed it. They get their next chance in the next turn. */
  failedModels: Set<string>
  hasReportedFitting: boolean
  recaller: Recaller
  /** The sources of the passages that it has been given so far, by id. */
  recalled: Map<string, Recalled>
}
