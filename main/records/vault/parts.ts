import type { AgentCaller, Caller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { WorkerClient } from '../../base/workers.ts'
import type { Inbox } from '../inbox/index.ts'
import type { Recall } from '../recall/index.ts'
import type { Signing } from './authors.ts'
import type { Forgotten } from './forgetting/forgotten.ts'
import type { HistoryIndex } from './history-index.ts'
import type { NoteIndex } from './note-index.ts'
import type { Registry } from './registry.ts'
import type { VaultJobs } from './vault.worker.ts'

/** What the vault takes from the features around it. */
export interface VaultNeeds extends Foundation {
  inbox: Inbox
  recall: Recall
  signing: Signing
  people: {
    handleOf(personId: string): string | null
    callerOf(personId: string): Caller
    agentCaller(personId: string, agentId: string): AgentCaller
  }
}

/** What the vault's own files share. */
export interface VaultParts extends VaultNeeds {
  registry: Registry
  notes: NoteIndex
  history: HistoryIndex
  forgotten: Forgotten
  worker: WorkerClient<VaultJobs>
}
