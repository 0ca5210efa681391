import type { Turns } from '../../../agent/turns/index.ts'
import type { Pipeline } from '../../../guards/pipeline/index.ts'
import type { Router } from '../../../models/index.ts'
import { unbuiltPart } from '../../unbuilt.ts'
import type { Library } from '../library/library.ts'
import type { WorkflowNeeds } from '../needs.ts'
import type { Leaves } from './leaves.ts'

export interface LeafNeeds extends WorkflowNeeds {
  library: Library
  pipeline: Pipeline
  router: Router
  turns: Turns
}

export function createLeaves(needs: LeafNeeds): Leaves {
  return unbuiltPart(needs)
}
