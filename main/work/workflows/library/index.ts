import { unbuiltPart } from '../../unbuilt.ts'
import type { WorkflowNeeds } from '../needs.ts'
import type { Library } from './library.ts'

export function createLibrary(needs: WorkflowNeeds): Library {
  return unbuiltPart(needs)
}
