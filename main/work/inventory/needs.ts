import type { Governed } from '../../guards/integrity/index.ts'
import type { Claims } from '../claims/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import type { Projects } from '../projects/index.ts'

export interface InventoryNeeds extends Pick<HouseholdNeeds, 'store' | 'inbox'> {
  projects: Projects
  claims: Pick<Claims, 'layer'>
  governed: Governed
}
