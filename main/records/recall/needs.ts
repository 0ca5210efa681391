import type { Caller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { CroftError } from '../../contract/index.ts'
import type { Encoders } from '../../models/index.ts'

export interface VisibleVault {
  id: number
  name: string
  personId: string
  agentId: string | null
}

/** What recall takes from the door, which in turn hands it each note that is written. */
export interface VaultsForRecall {
  /** The vaults that a caller reaches, or the one that is named. */
  visible(caller: Caller, name?: string): VisibleVault[]
  /** Why a vault cannot be read, if it cannot. */
  faultOf(vault: VisibleVault): Promise<CroftError | undefined>
  /** The row in `notes` of a note that the caller can see. */
  numberOf(caller: Caller, id: string): number
  /** Reads notes from git again, and hands each to the index. */
  reread(vaultId: number, paths: string[]): Promise<void>
}

export interface RecallNeeds extends Foundation {
  encoders: Encoders
  vaults: () => VaultsForRecall
  /** Tells the texts that state what a person has deleted. Undefined where there is no such thing. */
  forgottenFor: (caller: Caller) => { firstIn(text: string): string | undefined } | undefined
}
