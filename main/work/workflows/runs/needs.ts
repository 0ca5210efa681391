import type { Leaves } from '../leaves/leaves.ts'
import type { Library } from '../library/library.ts'
import type { WorkflowNeeds } from '../needs.ts'

export interface RunNeeds extends WorkflowNeeds {
  library: Library
  leaves: Leaves
}
