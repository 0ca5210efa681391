import type { HouseholdNeeds } from '../needs.ts'
import type { Ledger, Target } from './ledger.ts'
import type { Tally } from './tally.ts'

export interface ImportParts extends Pick<
  HouseholdNeeds,
  'store' | 'events' | 'clock' | 'log' | 'door' | 'conversations' | 'fence' | 'people'
> {
  ledger: Ledger
}

export interface Intake {
  target: Target
  tally: Tally
  /** The name of the file or folder. */
  source: string
  isPreview: boolean
  restoreDeleted: boolean
}
