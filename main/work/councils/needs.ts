import type { Turns } from '../../agent/turns/index.ts'
import type { AgentCaller } from '../../base/caller.ts'
import type { Router } from '../../models/index.ts'
import type { HouseholdNeeds } from '../needs.ts'

export interface CouncilNeeds extends HouseholdNeeds {
  callerOf: (personId: string, agentId: string) => AgentCaller
  router: Router
  turns: Turns
}
