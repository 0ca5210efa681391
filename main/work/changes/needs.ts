import type { Terminals } from '../../agent/tools/index.ts'
import type { Turns } from '../../agent/turns/index.ts'
import type { Gate, Governed } from '../../guards/integrity/index.ts'
import type { Claims } from '../claims/index.ts'
import type { Councils } from '../councils/index.ts'
import type { Inventory } from '../inventory/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import type { Packs } from '../packs/index.ts'
import type { Projects } from '../projects/index.ts'

export interface ChangeNeeds extends HouseholdNeeds {
  projects: Projects
  claims: Claims
  packs: Packs
  councils: Councils
  turns: Turns
  terminals: Terminals
  gate: Gate
  governed: Governed
  inventory: Inventory
}
