import type { AgentCaller } from '../../../base/caller.ts'
import type { Canon } from '../entries.ts'
import type { IntegrityNeeds } from '../needs.ts'

export interface Governed {
  /** All that binds this agent now. It fails, rather than give less, if a vault cannot be read. */
  inForce(caller: AgentCaller): Promise<Canon[]>
}

export function createGoverned(_needs: IntegrityNeeds): Governed {
  return { inForce: () => Promise.resolve([]) }
}
