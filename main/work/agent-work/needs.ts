import type { Turns } from '../../agent/turns/index.ts'
import type { AgentCaller } from '../../base/caller.ts'
import type { Pipeline } from '../../guards/pipeline/index.ts'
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
