import type { AgentCaller, Caller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Project } from '../../contract/index.ts'
import type { Encoders } from '../../models/index.ts'
import type { Conversations } from '../../records/conversations/index.ts'
import type { Agents, Keys, People } from '../../records/household/index.ts'
import type { Inbox } from '../../records/inbox/index.ts'
import type { Door } from '../../records/vault/index.ts'
import type { FileFence } from '../fences/index.ts'
import type { Actor } from '../pipeline/index.ts'

/**
 * One request to an agent's model outside any turn, within its locality and budget. It gives the
 * reply's text, and fails with `no_model` where the agent has none.
 */
export type AskModel = (
  caller: AgentCaller,
  question: { instructions: string; material: string },
  signal: AbortSignal,
) => Promise<string>

export interface IntegrityNeeds extends Foundation {
  people: People
  agents: Agents
  keys: Keys
  door: Door
  inbox: Inbox
  conversations: Conversations
  fence: FileFence
  encoders: Encoders
  askModel: AskModel
  actorOf: (caller: AgentCaller, conversationId?: string) => Actor
  /** A person's projects. For an agent, those in its workspace and granted folders. */
  projectsOf: (caller: Caller) => Project[]
}
