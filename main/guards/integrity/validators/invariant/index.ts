import type { Validator } from '../../governed-action.ts'
import type { IntegrityNeeds } from '../../needs.ts'

export { checkRule } from './patterns.ts'

export function createInvariantValidator(_needs: IntegrityNeeds): Validator {
  return {
    name: 'invariant',
    examine: () => Promise.resolve({ findings: [], doubts: [], notRun: [] }),
  }
}
