import type { Access } from './access.ts'
import type { IndexKeeper } from './index-keeper.ts'
import type { Lookout } from './lookout.ts'
import type { VaultParts } from './parts.ts'
import type { Upkeep } from './upkeep.ts'

export type Erasure = Record<string, never>

interface Means {
  access: Access
  upkeep: Upkeep
  indexKeeper: IndexKeeper
  lookout: Lookout
}

export function createErasure(_parts: VaultParts, _means: Means): Erasure {
  return {}
}
