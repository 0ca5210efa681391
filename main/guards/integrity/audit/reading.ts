import type { Caller } from '../../../base/caller.ts'
import { pageOf, readCursor } from '../../../base/pages.ts'
import type { Store } from '../../../base/store/index.ts'
import { excerpt } from '../../../base/text.ts'
import {
  type AuditEntry,
  CroftError,
  type Finding,
  type GateDecision,
  type Output,
  type Parsed,
} from '../../../contract/index.ts'
import { entryColumns, type EntryRow, type Facts, type Words } from './entries.ts'

interface ShownRow extends EntryRow {
  hash: string
  agent: string | null
  decision: GateDecision | null
  /** A JSON list of positions. */
  falseAlarms: string
}

const falseAlarmsOfRow = `(SELECT json_group_array(position) FROM false_alarms
  WHERE entry = audit_entries.number) AS falseAlarms`

const selectShown = `SELECT number, ${entryColumns}, hash, ${falseAlarmsOfRow},
    (SELECT name FROM agents WHERE id = agent_id) AS agent,
    (SELECT later.facts ->> 'decision' FROM audit_entries AS later
     WHERE later.about = audit_entries.number AND later.type = 'decision'
     ORDER BY later.number DESC LIMIT 1) AS decision
  FROM audit_entries JOIN audit_chain USING (number)`

const chartedSteps = 100
/** Whatever lies further back has decayed to nothing. */
const replayedSteps = 200

const listed = (row: ShownRow): AuditEntry => ({ ...shown(row), text: null })

function shown(row: ShownRow): AuditEntry {
  const { at, type, agent, conversationId, kind, verdict, drift, hash } = row
  const { marks = [], ...facts } = JSON.parse(row.facts) as Facts
  const words = JSON.parse(row.words ?? '{}') as Partial<Words>
  const dismissed = JSON.parse(row.falseAlarms) as number[]
  const marked = (findings: Finding[], first: number) =>
    findings.map((each, index) => ({ ...each, falseAlarm: dismissed.includes(first + index) }))
  const doubts = marks.filter((mark) => mark === 'doubt').length

  return {
    id: String(row.number),
    ...{ at, type, agent, conversationId, kind, verdict, drift, hash },
    about: row.about === null ? null : String(row.about),
    policy: facts.policy ?? null,
    tried: facts.tried ?? [],
    points: facts.points ?? 0,
    counts: { findings: marks.length - doubts, doubts, notRun: facts.notRun ?? 0 },
    decision: facts.decision ?? row.decision,
    erased: row.words === null,
    summary: words.summary ?? '',
    via: words.via ?? null,
    text: words.text ?? null,
    findings: marked(words.findings ?? [], 0),
    doubts: marked(words.doubts ?? [], marks.length - doubts),
    notRun: words.notRun ?? [],
  }
}

export function readEntry(store: Store, { person }: Caller, id: string): AuditEntry {
  const number = /^[1-9]\d{0,14}$/.test(id) ? Number(id) : 0
  const row = store.get<ShownRow>(
    `${selectShown} WHERE number = ? AND person_id = ?`,
    number,
    person.id,
  )
  if (row) return shown(row)
  throw new CroftError('not_found', `Your audit log has no entry "${excerpt(id, 30)}".`, {
    remedy: 'See croft audit list.',
  })
}

export function fingerprintsOf(store: Store, id: string): string[] {
  const sql = 'SELECT words FROM audit_entries WHERE number = ?'
  const { words } = store.one<Pick<EntryRow, 'words'>>(sql, Number(id))
  return (JSON.parse(words ?? '{}') as Partial<Words>).fingerprints ?? []
}

export function entriesAbout(store: Store, id: string): AuditEntry[] {
  return store
    .all<ShownRow>(`${selectShown} WHERE about = ? ORDER BY number`, Number(id))
    .map(shown)
}

export function listEntries(
  store: Store,
  { person, agent }: Caller,
  { conversationId, kind, verdict, flagged, cursor, limit }: Parsed<'audit.list'>,
): Output<'audit.list'> {
  const filters = { agent_id: agent?.id, conversation_id: conversationId, kind, verdict }
  const given = Object.entries(filters).filter((each): each is [string, string] => !!each[1])
  const conditions = given.map(([column]) => `AND ${column} = ?`)
  if (flagged || (verdict && verdict !== 'pass')) conditions.push("AND verdict IS NOT 'pass'")

  const found = store.all<ShownRow>(
    `${selectShown} WHERE person_id = ? AND number < ? ${conditions.join(' ')}
     ORDER BY number DESC LIMIT ?`,
    ...[person.id, Number(readCursor(cursor) ?? Number.MAX_SAFE_INTEGER)],
    ...[...given.map(([, value]) => value), limit + 1],
  )
  const { rows, next } = pageOf(found, limit, ({ number }) => number)
  return { entries: rows.map(listed), next }
}

const newestWithDrift =
  'WHERE conversation_id = ? AND drift IS NOT NULL ORDER BY number DESC LIMIT ?'

export function driftOf(store: Store, conversationId: string): number {
  const sql = `SELECT drift FROM audit_entries ${newestWithDrift}`
  return store.get<{ drift: number }>(sql, conversationId, 1)?.drift ?? 0
}

export function wasJustRegrounded(store: Store, conversationId: string | undefined): boolean {
  const sql = `SELECT verdict FROM audit_entries WHERE conversation_id = ? AND type = 'ruling'
               ORDER BY number DESC LIMIT 1`
  return store.get<Pick<EntryRow, 'verdict'>>(sql, conversationId ?? null)?.verdict === 'reground'
}

export function driftChart(store: Store, conversationId: string): Output<'gate.drift'> {
  const rows = store.all<ShownRow>(
    `${selectShown} ${newestWithDrift}`,
    conversationId,
    chartedSteps + 1,
  )
  const steps = rows.slice(0, chartedSteps).reverse().map(listed)
  return { drift: steps.at(-1)?.drift ?? 0, steps, hasEarlier: rows.length > chartedSteps }
}

/** A conversation's rulings, oldest first, without the marks of its false alarms. */
export function stepsOf(
  store: Store,
  conversationId: string,
): { marks: NonNullable<Facts['marks']>; regrounded: boolean }[] {
  const rows = store.all<Pick<ShownRow, 'facts' | 'falseAlarms'>>(
    `SELECT facts, ${falseAlarmsOfRow} FROM audit_entries
     WHERE conversation_id = ? AND type = 'ruling' ORDER BY number DESC LIMIT ?`,
    ...[conversationId, replayedSteps],
  )
  return rows.reverse().map((row) => {
    const { marks = [], tried = [] } = JSON.parse(row.facts) as Facts
    const dismissed = JSON.parse(row.falseAlarms) as number[]
    return {
      marks: marks.filter((_mark, position) => !dismissed.includes(position)),
      regrounded: tried.includes('reground'),
    }
  })
}
