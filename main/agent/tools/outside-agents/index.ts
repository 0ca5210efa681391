import type { Handlers } from '../../../base/caller.ts'
import { type ClientId, CroftError } from '../../../contract/index.ts'
import type { Actor, Pipeline } from '../../../guards/pipeline/index.ts'
import type { Program } from '../../../guards/wall/index.ts'
import type { Tokens } from '../../../records/household/index.ts'
import type { Door } from '../../../records/vault/index.ts'
import type { ProcessNeeds } from '../needs.ts'

export interface ClientOrder {
  client: ClientId
  cwd: string
  /** The person's own arguments for it. */
  args: string[]
  /** False where there is no wall, and a person has said yes to that. */
  walled: boolean
}

export interface OutsideAgents {
  handlers: Handlers<`${'clients' | 'tokens' | 'identity' | 'hooks'}.${string}`>
  /** The client, set up with Croft's MCP server, the agent's identity and the pre-tool hook. */
  programFor(actor: Actor, order: ClientOrder): Promise<Program>
}

export interface OutsideAgentNeeds extends ProcessNeeds {
  door: Door
  tokens: Tokens
  pipeline: Pipeline
}

export function createOutsideAgents(_needs: OutsideAgentNeeds): OutsideAgents {
  const refuse = () => Promise.reject(new CroftError('not_found', 'No client is known yet.'))
  return { handlers: { 'clients.list': refuse }, programFor: refuse }
}
