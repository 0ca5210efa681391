import type { Caller, Handlers } from '../../base/caller.ts'
import type { sharingMethods } from '../../contract/index.ts'
import type { HouseholdNeeds } from '../needs.ts'

export interface Sharing {
  handlers: Handlers<keyof typeof sharingMethods>
  /** Gives a person the household's agents that they lack. Safe to call at any time. */
  welcome: (person: Caller) => Promise<void>
}

export function createSharing(_needs: HouseholdNeeds): Sharing {
  return { handlers: {}, welcome: () => Promise.resolve() }
}
