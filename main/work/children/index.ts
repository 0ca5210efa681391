import type { Caller, Handlers } from '../../base/caller.ts'
import type { childMethods, MethodName } from '../../contract/index.ts'
import type { HouseholdNeeds } from '../needs.ts'

export interface ChildCare {
  handlers: Handlers<keyof typeof childMethods>
  /** Throws if the rules for a child or a guest keep them, or their agent, from this call. */
  admit: (caller: Caller, method: MethodName, input: unknown) => void
  startUpkeep(): void
  close(): void
}

export function createChildCare(_needs: HouseholdNeeds): ChildCare {
  const nothing = () => undefined
  return { handlers: {}, admit: nothing, startUpkeep: nothing, close: nothing }
}
