import type { Store } from '../../../base/store/index.ts'
import { fold } from '../../../base/text.ts'
import type { EntryKind, GovernedEntry, GovernedScope } from '../../../contract/index.ts'
import { noteId } from '../note-ids.ts'
import type { NotedEntry, Reading } from './entry-notes.ts'

/** A note under governed/, and where it is kept. */
export interface EntryRow {
  id: string
  note: string
  vault: string
  path: string
  /** The person whose vault it is. For the shared vault, the owner. */
  personId: string
  /** Null in the shared vault. */
  agentId: string | null
  /** The count of changes when it was indexed. */
  change: number
  /** Undefined where the note is malformed. */
  entry: GovernedEntry | undefined
  problem: string | null
}

export interface EntryQuery {
  vaultIds: number[]
  kind?: EntryKind
  /** Null leaves out every project's entries. */
  project?: string | null
  inForce?: boolean
  words: string[]
}

/** What the notes under governed/ say, as of each vault's accepted head. It can be rebuilt from git. */
export interface EntryIndex {
  put(noteNumber: number, reading: Reading): void
  /** Both only rise. A removal counts as a change too. */
  counts(): { changes: number; removals: number }
  changedSince(change: number, limit: number): EntryRow[]
  ids(): string[]
  find(id: string): EntryRow | undefined
  /** The newest first. Each row comes with the position to go on from. */
  page(query: EntryQuery, before: string | undefined, limit: number): [EntryRow, string][]
  count(query: EntryQuery): number
  malformed(vaultIds: number[] | 'all'): EntryRow[]
  /** Tells, once it is committed, that a note was indexed. */
  onPut(listener: () => void): void
}

interface Stored extends Omit<EntryRow, 'entry' | 'note'> {
  revision: string
  agentName: string | null
  position: string
  json: string | null
}

const joined = 'governed_entries AS entries JOIN notes ON notes.id = note_id'
const selectRows = `
  SELECT entries.id, change, position, entry AS json, problem, path, revision,
         vaults.name AS vault, vaults.person_id AS personId, agent_id AS agentId,
         agents.name AS agentName
  FROM ${joined} JOIN vaults ON vaults.id = vault_id LEFT JOIN agents ON agents.id = agent_id`

const inVaults = '+vault_id IN (SELECT value FROM json_each(:vaults))'
const matching = `
  problem IS NULL AND ${inVaults} AND (:kind IS NULL OR entries.kind = :kind)
  AND (:anyProject OR project IS :project) AND (:inForce IS NULL OR in_force = :inForce)
  AND NOT EXISTS (SELECT 1 FROM json_each(:words) WHERE instr(folded, value) = 0)`

const mostMalformed = 100

export function createEntryIndex(store: Store): EntryIndex {
  const listeners: (() => void)[] = []

  return {
    put(noteNumber, { id, entry, problem }) {
      const { changes } = store.one<{ changes: number }>(
        'UPDATE governed_counts SET changes = changes + 1 RETURNING changes',
      )
      store.run(
        'INSERT OR REPLACE INTO governed_entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
        ...[noteNumber, id, changes, `${entry?.decidedAt ?? ''} ${id}`],
        ...[entry?.kind ?? null, entry?.project ?? null, Number(entry?.status === 'in_force')],
        fold(`${entry?.text ?? ''} ${entry?.reason ?? ''}`),
        ...[entry ? JSON.stringify(entry) : null, problem ?? null],
      )
      for (const listener of listeners) store.afterCommit(listener)
    },

    counts: () => store.one('SELECT changes, removals FROM governed_counts'),

    changedSince: (change, limit) =>
      store
        .all<Stored>(`${selectRows} WHERE change > ? ORDER BY change LIMIT ?`, change, limit)
        .map(toRow),

    ids: () => store.all<{ id: string }>('SELECT id FROM governed_entries').map(({ id }) => id),

    find: (id) => store.all<Stored>(`${selectRows} WHERE entries.id = ?`, id).map(toRow)[0],

    page: (query, before, limit) =>
      store
        .all<Stored>(
          `${selectRows} WHERE ${matching} AND position < :before
           ORDER BY position DESC LIMIT :limit`,
          { ...parametersOf(query), before: before ?? '\u{10FFFF}', limit },
        )
        .map((stored) => [toRow(stored), stored.position]),

    count: (query) =>
      store.one<{ count: number }>(
        `SELECT count(*) AS count FROM ${joined} WHERE ${matching}`,
        parametersOf(query),
      ).count,

    malformed: (vaultIds) =>
      store
        .all<Stored>(
          `${selectRows} WHERE problem IS NOT NULL AND (:isAll OR ${inVaults})
           ORDER BY note_id LIMIT ${mostMalformed}`,
          { vaults: JSON.stringify(vaultIds), isAll: Number(vaultIds === 'all') },
        )
        .map(toRow),

    onPut: (listener) => void listeners.push(listener),
  }
}

function parametersOf({ vaultIds, kind, project, inForce, words }: EntryQuery) {
  return {
    vaults: JSON.stringify(vaultIds),
    kind: kind ?? null,
    anyProject: Number(project === undefined),
    project: project ?? null,
    inForce: inForce === undefined ? null : Number(inForce),
    words: JSON.stringify(words.map(fold)),
  }
}

function toRow({ json, revision, agentName, position: _position, ...row }: Stored): EntryRow {
  const note = noteId(row.vault, row.path)
  if (json === null) return { ...row, note, entry: undefined }

  const { project, ...noted } = JSON.parse(json) as NotedEntry
  const scope = scopeOf(agentName, project)
  return { ...row, note, entry: { id: row.id, ...noted, scope, note, revision } }
}

function scopeOf(agent: string | null, project: string | undefined): GovernedScope {
  if (agent === null) return { kind: 'household' }
  return project === undefined ? { kind: 'agent', name: agent } : { kind: 'project', name: project }
}
