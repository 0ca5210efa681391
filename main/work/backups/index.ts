import type { Handlers } from '../../base/caller.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import type { HouseholdNeeds } from '../needs.ts'

export interface Backups extends Lifecycle {
  handlers: Handlers<`backups.${string}`>
  /** The backups that Croft made between two moments and that may still exist, oldest first. */
  madeBetween(from: Date, to: Date): Promise<{ path: string; at: string }[]>
}

export function createBackups(_needs: HouseholdNeeds): Backups {
  return { handlers: {}, madeBetween: () => Promise.resolve([]), close: () => Promise.resolve() }
}
