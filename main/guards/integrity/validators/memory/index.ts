import type { Validator } from '../../governed-action.ts'
import type { Meaning } from '../../meaning/index.ts'

export function createMemoryValidator(_meaning: Meaning): Validator {
  return {
    name: 'memory',
    examine: () => Promise.resolve({ findings: [], doubts: [], notRun: [] }),
  }
}
