import type { Caller, Handlers } from '../../base/caller.ts'
import type { sharingMethods } from '../../contract/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import { createAccessMethods } from './access.ts'
import { createHouseholdAgents } from './household-agents.ts'
import { createShares } from './shares.ts'

export interface Sharing {
  handlers: Handlers<keyof typeof sharingMethods>
  /** Gives a person the household's agents that they lack. Safe to call at any time. */
  welcome: (person: Caller) => Promise<void>
}

export function createSharing(needs: HouseholdNeeds): Sharing {
  const { handlers, welcome } = createHouseholdAgents(needs)
  return {
    handlers: { ...handlers, ...createShares(needs), ...createAccessMethods(needs) },
    welcome,
  }
}
