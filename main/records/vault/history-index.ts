import type { Store } from '../../base/store/index.ts'
import type { HistoryEntry } from '../../contract/index.ts'
import type { TreeChange } from './git/trees.ts'
import { noteId } from './note-ids.ts'
import type { Vault } from './registry.ts'

/** One accepted commit, as the indexes see it. */
export interface CommitRecord {
  commit: string
  author: string
  at: string
  summary: string
  changes: TreeChange[]
  /** Of a merge. History shows this in place of its changes. */
  telling?: {
    /** The other machines' commits, each under its own author. */
    brought: CommitRecord[]
    /** Where the merge left a note at another revision than the last one that it brought. */
    closing: TreeChange[]
  }
  /** Set where the history before it is left behind. */
  startsAfresh?: boolean
}

interface HistoryRow extends Omit<HistoryEntry, 'id'> {
  number: number
  path: string
  movedFrom: string | null
}

/** Each note's revisions. Asking git would mean reading every commit. It can be rebuilt from git. */
export interface HistoryIndex {
  record(vault: Vault, record: CommitRecord): void
  /** Newest first, followed back across moves. */
  ofNote(vault: Vault, path: string, limit?: number): HistoryEntry[]
  hadRevision(vault: Vault, path: string, revision: string): boolean
  ofVault(vault: Vault, before: number, limit: number): { number: number; entry: HistoryEntry }[]
  clear(vault: Vault): void
}

const selectRows = `
  SELECT id AS number, path, revision, previous_revision AS previousRevision,
         moved_from AS movedFrom, commit_id AS "commit", author, at, summary
  FROM note_history`

export function createHistoryIndex(store: Store): HistoryIndex {
  function rowsOf(vault: Vault, path: string, limit = Number.MAX_SAFE_INTEGER): HistoryRow[] {
    const rows = new Map<number, HistoryRow>()
    const sources = [{ path, before: Number.MAX_SAFE_INTEGER, move: '' }]

    for (const source of sources) {
      const found = store.all<HistoryRow>(
        `${selectRows} WHERE vault_id = ? AND path = ? AND id < ? AND commit_id != ?
         ORDER BY id DESC LIMIT ?`,
        vault.id,
        source.path,
        source.before,
        source.move,
        limit,
      )
      for (const row of found.filter(({ number }) => !rows.has(number))) {
        rows.set(row.number, row)
        if (row.movedFrom)
          sources.push({ path: row.movedFrom, before: row.number, move: row.commit })
      }
    }
    return [...rows.values()].sort((a, b) => b.number - a.number).slice(0, limit)
  }

  return {
    record(vault, { changes: own, telling, startsAfresh: _startsAfresh, ...commit }) {
      for (const brought of telling?.brought ?? []) this.record(vault, brought)
      const changes = telling?.closing ?? own
      const removed = changes.filter(({ revision }) => revision === null)
      const pathThatHad = new Map(removed.map(({ previous, path }) => [previous, path]))

      for (const { path, previous, revision } of changes) {
        const movedFrom = previous === null ? (pathThatHad.get(revision) ?? null) : null
        store.run(
          `INSERT INTO note_history
             (vault_id, path, revision, previous_revision, moved_from, commit_id, author, at, summary)
           VALUES (:vault, :path, :revision, :previous, :movedFrom, :commit, :author, :at, :summary)`,
          { ...commit, vault: vault.id, path, revision, previous, movedFrom },
        )
      }
    },

    ofNote: (vault, path, limit) => rowsOf(vault, path, limit).map((row) => toEntry(vault, row)),

    hadRevision: (vault, path, revision) =>
      rowsOf(vault, path).some((row) => row.revision === revision),

    ofVault: (vault, before, limit) =>
      store
        .all<HistoryRow>(
          // A move is told once, at its destination, which is the row beside its source.
          `${selectRows} AS own WHERE vault_id = ? AND id < ? AND NOT EXISTS (
             SELECT 1 FROM note_history WHERE id IN (own.id - 1, own.id + 1)
               AND commit_id = own.commit_id AND moved_from = own.path)
           ORDER BY id DESC LIMIT ?`,
          vault.id,
          before,
          limit,
        )
        .map((row) => ({ number: row.number, entry: toEntry(vault, row) })),

    clear: ({ id }) => void store.run('DELETE FROM note_history WHERE vault_id = ?', id),
  }
}

function toEntry(vault: Vault, row: HistoryRow): HistoryEntry {
  const { revision, author, at, commit, summary } = row
  // A move changes no text, so its "before" is the same revision.
  const previousRevision = row.movedFrom === null ? row.previousRevision : revision
  return {
    id: noteId(vault.name, row.path),
    revision,
    previousRevision,
    author,
    at,
    commit,
    summary,
  }
}
