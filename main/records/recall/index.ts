import type { Caller, Handlers } from '../../base/caller.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import { createWorker } from '../../base/workers.ts'
import type { Checkup, RecallHit, Repair } from '../../contract/index.ts'
import { createEmbedderChoice } from './embedders.ts'
import { createIndexMethods } from './index-methods.ts'
import { createIndexer } from './indexing/indexer.ts'
import { indexNote, type ReadNote } from './indexing/notes.ts'
import { createPassageStore } from './indexing/passage-store.ts'
import type { RecallNeeds } from './needs.ts'
import { type NotePassage, passagesWith } from './passages-with.ts'
import { createSearch, type Search } from './search.ts'
import type { SearchJobs } from './search.worker.ts'
import { damagedIndex, faultOfSearchIndex, searchIndex } from './soundness.ts'
import { stillHeld } from './still-held.ts'

export type { VaultsForRecall } from './needs.ts'
export { closest, doubled, wordsFor, writeSides } from './ranking/sides.ts'
export { searchIndex }
export { cosine, lengthOf, quantised, signed } from './vectors.ts'

/** The index of notes and past conversations, and the search through it. */
export interface Recall extends Lifecycle {
  handlers: Handlers<`index.${string}`>
  search: Search
  /** Those of some earlier hits that are unchanged, and that the caller can still see. */
  stillHeld(caller: Caller, hits: RecallHit[]): RecallHit[]
  /** Joins the caller's transaction. A deleted note or conversation leaves the index by itself. */
  put(note: ReadNote): void
  passagesWith(vaultId: number, sentence: string): NotePassage[]
  /** Drops the words and vectors of what was deleted, which the index otherwise only hides. */
  purge(): Promise<void>
  /** Reads everything again if the index is damaged. */
  repair(): Promise<Repair[]>
  /** After `close`, once the last call has been answered. */
  closeSearch(): Promise<void>
}

const searchIdleMs = 10 * 60_000
const subject = 'Search index'

export function createRecall(needs: RecallNeeds): Recall {
  const options = { data: needs.home.database, idleMs: searchIdleMs }
  const worker = createWorker<SearchJobs>('search', import.meta.url, options)
  const held = createPassageStore(needs.store)
  const embedders = createEmbedderChoice(needs.store, needs.encoders)
  const indexer = createIndexer(needs, held, embedders)
  const search = createSearch(needs, { worker, indexer, embedders })

  return {
    search,
    stillHeld: (caller, hits) => stillHeld(needs, caller, hits),
    handlers: createIndexMethods(needs, indexer, embedders),

    put(note) {
      indexNote(needs, held, note)
      indexer.nudge()
    },

    passagesWith: (vaultId, sentence) => passagesWith(needs.store, vaultId, sentence),
    purge: () => held.purge(),
    check: () => Promise.resolve([checkupOf(faultOfSearchIndex(needs.store))]),

    async repair() {
      const isDamaged = faultOfSearchIndex(needs.store) !== undefined
      if (isDamaged) {
        needs.store.transaction(() => searchIndex.fill(needs.store))
        // It keeps sketches of the vectors that have just gone.
        await worker.stop()
      }
      // A rebuilt database has left everything to be read, too.
      await indexer.readAll()
      return isDamaged ? [{ subject, detail: 'Rebuilt from the notes and conversations.' }] : []
    },

    startUpkeep: () => indexer.start(),
    close: () => indexer.close(),
    closeSearch: () => worker.stop(),
  }
}

function checkupOf(fault: string | undefined): Checkup {
  if (fault === undefined) return { subject, status: 'ok', detail: 'Whole.' }
  const { message: detail, remedy } = damagedIndex(fault)
  return { subject, status: 'failed', detail, remedy, mayBeRepaired: true }
}
