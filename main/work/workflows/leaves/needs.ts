import type { Turns } from '../../../agent/turns/index.ts'
import type { CoveredWork, Pipeline } from '../../../guards/pipeline/index.ts'
import type { Router } from '../../../models/index.ts'
import type { Library } from '../library/library.ts'
import type { WorkflowNeeds } from '../needs.ts'
import type { LeafResult, LeafUse, PreparedLeaf } from './leaves.ts'

export interface LeafNeeds extends WorkflowNeeds {
  library: Library
  pipeline: Pipeline
  router: Router
  turns: Turns
}

export type LeafWork = Omit<CoveredWork<LeafResult>, 'caller' | 'via'>

export interface LeafPlan extends Pick<PreparedLeaf, 'input' | 'effect'> {
  secrets?: string[]
  /** What the pipeline is handed. Asked for only when the step is to run. */
  work(): LeafWork | Promise<LeafWork>
}

export type Preparer = (needs: LeafNeeds, use: LeafUse) => LeafPlan
