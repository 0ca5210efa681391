import type { Handlers } from '../../base/caller.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import type { HouseholdNeeds } from '../needs.ts'

export interface Sync extends Lifecycle {
  handlers: Handlers<`sync.${string}`>
  /** The remotes that a vault has ever been pushed to or pulled from, as people are shown them. */
  remotesOf(vaultId: number): string[]
  /** Stores that nothing is pulled or pushed until a person replaces the remote's history. Joins a transaction. */
  pauseForErasure(vaultId: number): void
}

export function createSync(_needs: HouseholdNeeds): Sync {
  return {
    handlers: {},
    remotesOf: () => [],
    pauseForErasure: () => undefined,
    close: () => Promise.resolve(),
  }
}
