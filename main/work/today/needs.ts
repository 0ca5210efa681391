import type { Foundation } from '../../base/foundation.ts'
import type { Agents } from '../../records/household/index.ts'
import type { Door } from '../../records/vault/index.ts'

export interface TodayNeeds extends Foundation {
  door: Door
  agents: Agents
}
