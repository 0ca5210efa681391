import { pageOf, readCursor } from '../../../base/pages.ts'
import type { Reader } from '../../../base/store/index.ts'
import { CroftError, type Evidence, type Output, type Subject } from '../../../contract/index.ts'
import { type Item, newestFirst } from './status.ts'

/** One check, or one speaker, on one wording and one subject. */
export interface Source {
  source: number
  checkId: string | null
  agentId: string | null
  /** The name of whoever said it. Null for what a check found. */
  speaker: string | null
  /** Its wording and its check are still in force. */
  isActive: number
}

interface Row extends Omit<Item, 'checkId' | 'agentId' | 'supports'> {
  id: string
  path: string
  runId: string | null
  versionNumber: number | null
  supports: number
  content: string
  locator: string | null
  instrument: string
  replayed: number
  takenBack: number
}

export type Piece = Omit<Row, 'supports'> & Source & Item

/** Every query here is an index seek, so none grows slower as evidence piles up. */
export interface EvidenceReader {
  sourcesOf(claimId: string, subject: Subject): Source[]
  /** The newest on that version, or else the newest on any. */
  newest(source: Source, versionHash: string): Piece | undefined
  /** The newest from one step of one occasion. */
  from(source: Source, occasion: string, path: string): Piece | undefined
  /** The few pieces from which the status rule concludes what it would from all. */
  telling(claimId: string, subject: Subject, versionHash: string): Piece[]
  timeline(
    line: number,
    subject: Subject,
    page: { limit: number; cursor?: string | null },
  ): Output<'claims.timeline'>
}

const selectSources = `
  SELECT it.number AS source, it.check_id AS checkId, it.agent_id AS agentId,
         iif(it.is_said, coalesce(agents.name, people.name), NULL) AS speaker,
         claims.ended_at IS NULL AND checks.ended_at IS NULL AS isActive
  FROM claims
  JOIN evidence_sources it ON it.claim_id = claims.id AND subject_kind = ? AND subject_name = ?
  JOIN claim_lines ON claim_lines.number = claims.line
  JOIN people ON people.id = claim_lines.person_id
  LEFT JOIN checks ON checks.id = it.check_id
  LEFT JOIN agents ON agents.id = it.agent_id`

const seek = (index: string, condition: string, limit = '1') => `
  SELECT number, id, occasion, path, run_id AS runId, version_hash AS versionHash,
         version_number AS versionNumber, at, sequence AS "order", supports, basis, content,
         locator, instrument, replayed, taken_back AS takenBack
  FROM evidence INDEXED BY ${index} WHERE source = ? AND ${condition}
  ORDER BY at DESC, sequence DESC, number DESC LIMIT ${limit}`

const newestOfAll = seek('evidence_by_time', 'NOT taken_back')
const newestOnVersion = seek('evidence_by_version', 'version_hash = ? AND NOT taken_back')
const newestFromPath = seek('evidence_by_path', 'occasion = ? AND path = ?')
const newestWithVerdict = seek(
  'evidence_by_verdict',
  'occasion = ? AND version_hash = ? AND supports = ? AND basis = ? AND taken_back = 0',
)
const olderThan = seek('evidence_by_time', '(at, sequence, number) < (?, ?, ?)', '?')

const verdicts = [0, 1].flatMap((supports) =>
  ['observed', 'asserted'].map((basis) => [supports, basis] as const),
)

export function createEvidenceReader(store: Reader): EvidenceReader {
  function pieces(source: Source, sql: string, ...values: (string | number)[]): Piece[] {
    return store
      .all<Row>(sql, source.source, ...values)
      .map((row) => ({ ...row, ...source, supports: row.supports === 1 }))
  }

  function sourcesOf(claimId: string, { kind, name }: Subject): Source[] {
    return store.all(`${selectSources} WHERE claims.id = ?`, kind, name, claimId)
  }

  function newest(source: Source, versionHash: string): Piece | undefined {
    return pieces(source, newestOnVersion, versionHash)[0] ?? pieces(source, newestOfAll)[0]
  }

  /** One piece of each kind stands for its like, however many items an occasion had. */
  function tellingOf(source: Source, versionHash: string): Piece[] {
    const head = newest(source, versionHash)
    if (head?.versionHash !== versionHash) return head ? [head] : []

    return verdicts.flatMap((verdict) =>
      pieces(source, newestWithVerdict, head.occasion, versionHash, ...verdict),
    )
  }

  return {
    sourcesOf,
    newest,
    from: (source, occasion, path) => pieces(source, newestFromPath, occasion, path)[0],

    telling: (claimId, subject, versionHash) =>
      sourcesOf(claimId, subject)
        .filter(({ isActive }) => isActive)
        .flatMap((source) => tellingOf(source, versionHash)),

    timeline(line, { kind, name }, { limit, cursor }) {
      const position = positionIn(cursor)
      const found = store
        .all<Source>(`${selectSources} WHERE claims.line = ?`, kind, name, line)
        .flatMap((source) => pieces(source, olderThan, ...position, limit + 1))
        .sort(newestFirst)

      const { rows, next } = pageOf(found, limit, (it) => [it.at, it.order, it.number].join())
      const counts = ({ isActive, takenBack }: Piece) => isActive === 1 && takenBack === 0
      return { evidence: rows.map((it) => ({ ...toEvidence(it), counts: counts(it) })), next }
    },
  }
}

export function toEvidence(piece: Piece): Evidence {
  const { id, checkId, supports, basis, content, locator, speaker, agentId, runId, path } = piece
  return {
    id,
    checkId,
    supports,
    basis,
    content,
    ...(locator !== null && { locator }),
    ...(speaker !== null && { by: { kind: agentId === null ? 'person' : 'agent', name: speaker } }),
    version: { hash: piece.versionHash, number: piece.versionNumber },
    runId,
    path,
    replayed: piece.replayed === 1,
    at: new Date(piece.at).toISOString(),
  }
}

function positionIn(cursor: string | null | undefined): number[] {
  const position = readCursor(cursor)?.split(',').map(Number) ?? [Number.MAX_SAFE_INTEGER, 0, 0]
  if (position.length === 3 && position.every(Number.isFinite)) return position
  throw new CroftError('invalid_input', 'That cursor is not from a timeline.')
}
