import type { Criteria } from './criteria.ts'
import type { ChangeNeeds } from './needs.ts'
import type { Occupation } from './occupation.ts'
import type { Shelf } from './shelf.ts'
import type { Stages } from './stages.ts'

export interface Parts extends ChangeNeeds {
  shelf: Shelf
  stages: Stages
  criteria: Criteria
  occupation: Occupation
}
