import type { Actor, Tool } from '../../guards/pipeline/index.ts'
import type { AgentWorkNeeds } from './needs.ts'
import { createClaimsTool } from './tools/claims-tool.ts'
import { createWorkflowsTool } from './tools/workflows-tool.ts'
import { trackTurnWork } from './turn-work.ts'
import { createWaker } from './waker.ts'

export { createDecisionMethods } from './decision-methods.ts'

/** Where workflows and claims meet an agent: its tools, and the word that wakes its conversation. */
export interface AgentWork {
  toolsOf(actor: Actor): Tool[]
  /** Delivers the word that a crash left undelivered. */
  recover(): void
  close(): void
}

export function createAgentWork(needs: AgentWorkNeeds): AgentWork {
  const parts = { ...needs, turnWork: trackTurnWork(needs) }
  const withClaims = [createWorkflowsTool(parts, { withClaims: true }), createClaimsTool(parts)]
  const withoutClaims = [createWorkflowsTool(parts, { withClaims: false })]

  return {
    ...createWaker(needs),
    toolsOf: () => (needs.claims.layer() ? withClaims : withoutClaims),
  }
}
