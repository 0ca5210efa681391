import type { Handlers } from '../../base/caller.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import type { HouseholdNeeds } from '../needs.ts'
import type { Backups } from '../backups/index.ts'
import type { Sync } from '../sync/index.ts'

export interface Forgetting extends Lifecycle {
  handlers: Handlers<`forgetting.${string}`>
}

export function createForgetting(
  _needs: HouseholdNeeds & { backups: Backups; sync: Sync },
): Forgetting {
  return { handlers: {}, close: () => Promise.resolve() }
}
