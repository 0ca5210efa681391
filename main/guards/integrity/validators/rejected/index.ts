import type { Validator } from '../../governed-action.ts'
import type { Meaning } from '../../meaning/index.ts'

export function createRejectedValidator(_meaning: Meaning): Validator {
  return {
    name: 'rejected',
    examine: () => Promise.resolve({ findings: [], doubts: [], notRun: [] }),
  }
}
