import type { AgentCaller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { FileFence } from '../../guards/fences/index.ts'
import type { Actor } from '../../guards/pipeline/index.ts'
import type { Wall } from '../../guards/wall/index.ts'
import type { Agents, Folders } from '../../records/household/index.ts'

/** What a feature that starts processes for agents stands on. */
export interface ProcessNeeds extends Foundation {
  wall: Wall
  fence: FileFence
  agents: Agents
  folders: Folders
  actorOf: (caller: AgentCaller) => Actor
  callerOf: (personId: string, agentId: string) => AgentCaller
}
