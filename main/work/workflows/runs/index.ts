import { unbuiltPart } from '../../unbuilt.ts'
import type { Leaves } from '../leaves/leaves.ts'
import type { Library } from '../library/library.ts'
import type { WorkflowNeeds } from '../needs.ts'
import type { Runs } from './runs.ts'

export interface RunNeeds extends WorkflowNeeds {
  library: Library
  leaves: Leaves
}

export function createRuns(needs: RunNeeds): Runs {
  return unbuiltPart(needs)
}
