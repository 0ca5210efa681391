import { setImmediate } from 'node:timers/promises'
import type { Foundation } from '../../base/foundation.ts'
import { createWorker } from '../../base/workers.ts'
import type { NoteSummary, SearchHit } from '../../contract/index.ts'
import { keyOf } from './keys.ts'
import type { SearchJobs, SearchRequest } from './search.worker.ts'
import { indexable } from './words.ts'

/** Changes join the caller's transaction, so the index is never behind an acknowledged write. */
export interface KeywordIndex {
  put(
    vaultId: number,
    noteNumber: number,
    note: NoteSummary & { title: string; body: string },
  ): void
  remove(vaultId: number, noteNumber: number): void
  clear(vaultId: number): void
  /** A deletion only hides a note's words. This merges the index's segments, which drops them. */
  purge(): Promise<void>
  search(request: SearchRequest): Promise<SearchHit[]>
  close(): Promise<void>
}

const searchIdleMs = 10 * 60_000
const pagesPerMerge = 200

export function createKeywordIndex({ store, home }: Foundation): KeywordIndex {
  const options = { data: home.database, idleMs: searchIdleMs }
  const worker = createWorker<SearchJobs>('search', import.meta.url, options)

  function removeKey(key: bigint): void {
    if (store.run('DELETE FROM note_texts WHERE key = ?', key) === 0) return
    store.run('DELETE FROM note_words WHERE rowid = ?', key)
  }

  /** Returns whether there was work to do, which FTS5 tells only by how many rows it changed. */
  function merge(pages: number): boolean {
    const changes = () => store.one<{ count: number }>('SELECT total_changes() AS count').count
    const before = changes()
    store.run("INSERT INTO note_words (note_words, rank) VALUES ('merge', ?)", BigInt(pages))
    return changes() - before > 1
  }

  return {
    put(vaultId, noteNumber, { id, revision, description, title, body }) {
      const key = keyOf(vaultId, noteNumber)
      removeKey(key)
      store.run(
        'INSERT INTO note_texts VALUES (?, ?, ?, ?, ?)',
        key,
        id,
        revision,
        description,
        body,
      )
      store.run(
        'INSERT INTO note_words (rowid, title, body) VALUES (?, ?, ?)',
        key,
        indexable(title),
        indexable(body),
      )
    },

    remove: (vaultId, noteNumber) => removeKey(keyOf(vaultId, noteNumber)),

    clear(vaultId) {
      const range = [keyOf(vaultId, 0), keyOf(vaultId + 1, 0)]
      store.run('DELETE FROM note_texts WHERE key >= ? AND key < ?', ...range)
      store.run('DELETE FROM note_words WHERE rowid >= ? AND rowid < ?', ...range)
    },

    async purge() {
      // Most of the work is done in steps, between which other calls are answered.
      for (let pages = -pagesPerMerge; merge(pages); pages = pagesPerMerge) await setImmediate()
      store.run("INSERT INTO note_words (note_words) VALUES ('optimize')")
    },

    search: (request) => worker.run('search', request),
    close: () => worker.stop(),
  }
}
