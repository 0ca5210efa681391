import type { Foundation } from '../../base/foundation.ts'
import type { Agent } from '../../contract/index.ts'
import type { People } from './people.ts'

export interface ChildRules {
  /** An agent's settings as they really hold for this person. Every guard sees only these. */
  restrict(personId: string, agent: Agent): Agent
}

export function createChildRules(_needs: Foundation & { people: People }): ChildRules {
  return { restrict: (_personId, agent) => agent }
}
