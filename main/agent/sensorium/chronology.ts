import type { Foundation } from '../../base/foundation.ts'
import { pageOf, readCursor } from '../../base/pages.ts'
import {
  type ChronologyEntry,
  CroftError,
  type Output,
  type Parsed,
  senseFields,
} from '../../contract/index.ts'
import type { Evidence } from './plexus/index.ts'
import type { Scope } from './plexuses.ts'

export interface NewEntry extends Omit<ChronologyEntry, 'id' | 'at' | 'hasEvidence'> {
  at: number
  evidence?: Evidence[]
  /** For an intention that a person accepted: the id of its impulse. */
  impulse?: number
}

/** The durable record of notables and of what came of them. A person sees the household's and their own. */
export interface Chronology {
  add(scope: Scope, entry: NewEntry): number
  list(personId: string, input: Parsed<'senses.chronology'>): Output<'senses.chronology'>
  read(personId: string, id: number): { entry: ChronologyEntry; evidence: Evidence[] }
  hasIntentionFor(personId: string, impulse: number): boolean
  erasePresence(personId: string): void
  /** Takes the readings of a person's sources out of everyone's entries. */
  eraseSourcesOf(personId: string): void
}

/** In each scope. Minor entries are many, and have their own bound so as not to push out the rest. */
export const chronologyBounds = { major: 1500, minor: 500, evidenceBytes: 12_000 }
const minorKinds = new Set<NewEntry['kind']>(['trend', 'look', 'note', 'squeeze', 'release'])

interface Row {
  id: number
  at: string
  entry: string
  hasEvidence: number
}

const columns = "id, at, entry, evidence <> '[]' AS hasEvidence"
const isSeen = '(person_id IS NULL OR person_id = :personId)'

export function createChronology({ store, events }: Foundation): Chronology {
  function insert(scope: Scope, given: NewEntry): number {
    const { kind, text, field, agent, replay, squeeze, impulse } = given
    const isMinor = minorKinds.has(kind) || replay !== undefined
    const { id } = store.one<{ id: number }>(
      `INSERT INTO sense_chronology (person_id, is_minor, is_presence, at, entry, evidence)
       VALUES (?, ?, ?, ?, ?, ?) RETURNING id`,
      ...[scope, Number(isMinor), Number(isAboutPresence(given)), new Date(given.at).toISOString()],
      JSON.stringify({ kind, text, field, agent, replay, squeeze, impulse }),
      withinBound(given.evidence ?? []),
    )
    const ofItsSort = 'person_id IS :scope AND is_minor = :isMinor'
    store.run(
      `DELETE FROM sense_chronology WHERE ${ofItsSort} AND id <= (
         SELECT id FROM sense_chronology WHERE ${ofItsSort} ORDER BY id DESC LIMIT 1 OFFSET :kept)`,
      { scope, isMinor: Number(isMinor), kept: chronologyBounds[isMinor ? 'minor' : 'major'] },
    )
    if (scope) store.afterCommit(() => events.announce(scope, { type: 'senses.changed' }))
    return id
  }

  return {
    add: (scope, entry) => store.unsyncedTransaction(() => insert(scope, entry)),

    list(personId, { field = null, limit, cursor }) {
      const found = store.all<Row>(
        `SELECT ${columns} FROM sense_chronology
         WHERE ${isSeen} AND id < :before AND (:field IS NULL OR entry ->> 'field' = :field)
         ORDER BY id DESC LIMIT :limit`,
        { personId, field, before: Number(readCursor(cursor) ?? Infinity), limit: limit + 1 },
      )
      const { rows, next } = pageOf(found, limit, ({ id }) => id)
      return { entries: rows.map(toEntry), next }
    },

    read(personId, id) {
      const sql = `SELECT ${columns}, evidence FROM sense_chronology WHERE id = :id AND ${isSeen}`
      const row = store.get<Row & { evidence: string }>(sql, { id, personId })
      if (row) return { entry: toEntry(row), evidence: JSON.parse(row.evidence) as Evidence[] }
      throw new CroftError('not_found', 'The chronology has no such entry, or no longer has it.')
    },

    hasIntentionFor(personId, impulse) {
      const sql = "SELECT 1 FROM sense_chronology WHERE person_id = ? AND entry ->> 'impulse' = ?"
      return store.get(sql, personId, impulse) !== undefined
    },

    erasePresence: (personId) =>
      void store.run('DELETE FROM sense_chronology WHERE person_id = ? AND is_presence', personId),

    eraseSourcesOf: (personId) =>
      void store.run(
        `UPDATE sense_chronology SET evidence = (
           SELECT json_group_array(json(value)) FROM json_each(evidence)
           WHERE NOT instr(value ->> 'source', :personId))
         WHERE instr(evidence, :personId)`,
        { personId },
      ),
  }
}

export function isAboutPresence({ field, evidence = [] }: Partial<NewEntry>): boolean {
  const fields = [...(field ? [field] : []), ...evidence.map((reading) => reading.field)]
  return fields.some((name) => senseFields[name].isPresence)
}

/** The oldest readings give way. */
function withinBound(evidence: Evidence[]): string {
  for (let from = 0; ; from++) {
    const json = JSON.stringify(evidence.slice(from))
    if (Buffer.byteLength(json) <= chronologyBounds.evidenceBytes) return json
  }
}

function toEntry({ id, at, entry, hasEvidence }: Row): ChronologyEntry {
  const { impulse: _impulse, ...stored } = JSON.parse(entry) as NewEntry
  return { ...stored, id, at, hasEvidence: hasEvidence === 1 }
}
