import type { Validator } from '../../governed-action.ts'
import type { IntegrityNeeds } from '../../needs.ts'

export function createGroundingValidator(_needs: IntegrityNeeds): Validator {
  return {
    name: 'grounding',
    examine: () => Promise.resolve({ findings: [], doubts: [], notRun: [] }),
  }
}
