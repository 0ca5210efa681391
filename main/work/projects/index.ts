import type { HouseholdNeeds } from '../needs.ts'
import { unbuiltPart } from '../unbuilt.ts'
import type { Projects } from './projects.ts'

export type { Projects, Tree } from './projects.ts'

export function createProjects(needs: HouseholdNeeds): Projects {
  return unbuiltPart(needs)
}
