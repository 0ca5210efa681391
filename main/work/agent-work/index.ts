import type { Turns } from '../../agent/turns/index.ts'
import type { AgentCaller } from '../../base/caller.ts'
import type { Actor, Pipeline, Tool } from '../../guards/pipeline/index.ts'
import type { Claims } from '../claims/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import type { Projects } from '../projects/index.ts'
import type { Library, Runs } from '../workflows/index.ts'

export interface AgentWorkNeeds extends HouseholdNeeds {
  callerOf: (personId: string, agentId: string) => AgentCaller
  library: Library
  runs: Runs
  claims: Claims
  projects: Projects
  pipeline: Pipeline
  turns: Turns
}

/** Where workflows and claims meet an agent: its tools, and the word that wakes its conversation. */
export interface AgentWork {
  toolsOf(actor: Actor): Tool[]
  /** Delivers the word that a crash left undelivered. */
  recover(): void
  close(): Promise<void>
}

export function createAgentWork(_needs: AgentWorkNeeds): AgentWork {
  return { toolsOf: () => [], recover: () => undefined, close: () => Promise.resolve() }
}
