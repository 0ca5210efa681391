import type { AgentCaller, Caller } from '../../base/caller.ts'
import type { Project } from '../../contract/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import type { Contracts } from './contracts.ts'

export interface WorkflowNeeds extends HouseholdNeeds {
  callerOf: (personId: string, agentId: string) => AgentCaller
  /** Undefined while claims are switched off. */
  contracts: () => Contracts | undefined
  /** Throws `not_found` for a project that this caller may not see. In its worktree `at`, it lies there. */
  findProject: (caller: Caller, name: string, at?: string) => Project
}
