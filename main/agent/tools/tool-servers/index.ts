import type { Caller, Handlers } from '../../../base/caller.ts'
import type { Checkup } from '../../../contract/index.ts'
import type { Actor, Tool } from '../../../guards/pipeline/index.ts'
import type { Models } from '../../../models/index.ts'
import type { ProcessNeeds } from '../needs.ts'

/** Other people's MCP servers, whose tools a person gives to chosen agents. */
export interface ToolServers {
  handlers: Handlers<`toolServers.${string}`>
  /** As the servers last listed them. It starts no server, and gives the same objects until they change. */
  toolsOf(actor: Actor): Tool[]
  check(caller: Caller): Promise<Checkup[]>
  /** Ends the local servers, and fails the calls that wait on any. */
  close(): Promise<void>
}

export interface ToolServerNeeds extends ProcessNeeds {
  models: Models
}

export function createToolServers(_needs: ToolServerNeeds): ToolServers {
  return {
    handlers: {},
    toolsOf: () => [],
    check: () => Promise.resolve([]),
    close: () => Promise.resolve(),
  }
}
