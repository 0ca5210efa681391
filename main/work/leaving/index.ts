import type { Caller, Handlers } from '../../base/caller.ts'
import type { leavingMethods } from '../../contract/index.ts'
import type { HouseholdNeeds } from '../needs.ts'

export interface Leaving {
  handlers: Handlers<keyof typeof leavingMethods>
  /** Erases what a guest made, unless an adult has kept it. */
  endVisit: (guest: Caller) => Promise<void>
  /** Finishes the erasures that a crash cut off. */
  recover(): Promise<void>
  /** Only a long-lived host calls this. */
  startUpkeep(): void
  /** Called first of all, while the rest of the runtime still works. */
  close(): Promise<void>
}

export function createLeaving(_needs: HouseholdNeeds): Leaving {
  const done = () => Promise.resolve()
  return { handlers: {}, endVisit: done, recover: done, startUpkeep: () => undefined, close: done }
}
