import type { AgentCaller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Actor } from '../../guards/pipeline/index.ts'
import type { Conversations, Thread } from '../../records/conversations/index.ts'
import type { Door } from '../../records/vault/index.ts'
import type { Composer } from '../context/index.ts'
import type { MeteringNeeds } from '../turns/index.ts'

export interface CompactionNeeds extends Foundation, MeteringNeeds {
  conversations: Conversations
  door: Door
  compose: Composer
  callerOf: (personId: string, agentId: string) => AgentCaller
}

export function actorIn(needs: CompactionNeeds, { personId, agentId }: Thread): Actor {
  return needs.actorOf(needs.callerOf(personId, agentId))
}
