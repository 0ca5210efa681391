import type { AgentCaller } from '../../base/caller.ts'
import type { HouseholdNeeds } from '../needs.ts'
import type { Projects } from '../projects/index.ts'
import type { Library, Runs } from '../workflows/index.ts'

export interface ClaimNeeds extends HouseholdNeeds {
  callerOf: (personId: string, agentId: string) => AgentCaller
  library: Library
  runs: Runs
  projects: Projects
}
