import type { Turns } from '../../../agent/turns/index.ts'
import type { ToolToggle } from '../../../contract/index.ts'
import type { CoveredPlan, Pipeline } from '../../../guards/pipeline/index.ts'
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

export type LeafWork = CoveredPlan<LeafResult>

export interface LeafPlan extends Pick<PreparedLeaf, 'input' | 'effect'> {
  secrets?: string[]
  summary: string
  toggle?: ToolToggle
  /** Asked for only once the step is authorized. */
  work(): LeafWork | Promise<LeafWork>
}

export type Preparer = (needs: LeafNeeds, use: LeafUse) => LeafPlan
