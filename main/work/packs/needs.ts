import type { Governed } from '../../guards/integrity/index.ts'
import type { Router } from '../../models/index.ts'
import type { HouseholdNeeds } from '../needs.ts'

export interface PackNeeds extends HouseholdNeeds {
  router: Router
  governed: Pick<Governed, 'inForce'>
}
