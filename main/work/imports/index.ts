import type { Handlers } from '../../base/caller.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import type { HouseholdNeeds } from '../needs.ts'

export interface Imports extends Lifecycle {
  handlers: Handlers<`imports.${string}`>
}

export function createImports(_needs: HouseholdNeeds): Imports {
  return { handlers: {}, close: () => Promise.resolve() }
}
