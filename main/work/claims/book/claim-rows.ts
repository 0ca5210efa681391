import type { Caller } from '../../../base/caller.ts'
import type { Foundation } from '../../../base/foundation.ts'
import type { Authorship, Subject } from '../../../contract/index.ts'
import type { SettledSpec } from './check-specs.ts'
import { createSortableIds } from './sortable-ids.ts'

type Ender = Authorship['kind'] | null

interface Written {
  id: string
  /** Names a claim through all its rewordings. */
  line: number
  personId: string
  /** The agent that wrote it. Null for the person. */
  agentId: string | null
  authorName: string
  /** Who retired or superseded it. Null while it is active. */
  endedBy: Ender
  successorId: string | null
}

export interface ClaimRow extends Written {
  text: string
}

export interface CheckRow extends Written {
  spec: SettledSpec
}

/** A wording that a claim on some subject has or once had. */
export interface PastClaim extends ClaimRow {
  detachedBy: Ender
}

/** Claims, checks and attachments as they are stored. It has no opinion on who writes. */
export interface ClaimRows {
  claim(id: string): ClaimRow | undefined
  check(id: string): CheckRow | undefined
  /** The wording in force. Undefined once the claim is retired. */
  headOf(line: number): ClaimRow | undefined
  /** The active claims, in the order in which they were first written. */
  claimsOn(personId: string, subject: Subject): ClaimRow[]
  everOn(personId: string, subject: Subject): PastClaim[]
  checksOf(line: number): CheckRow[]
  everChecksOf(line: number): CheckRow[]
  subjectsOf(line: number): Subject[]
  claimedSubjects(personId: string): Subject[]

  addClaim(caller: Caller, subject: Subject, text: string, specs: SettledSpec[]): string
  reword(caller: Caller, claim: ClaimRow, text: string): string
  addCheck(caller: Caller, line: number, spec: SettledSpec): string
  end(table: 'claims' | 'checks', caller: Caller, id: string, successorId?: string): void
  attach(caller: Caller, line: number, subject: Subject): void
  detach(caller: Caller, line: number, subject: Subject): void
}

const written = `
  it.id, it.line, people.id AS personId, it.agent_id AS agentId, it.ended_by AS endedBy,
  it.successor_id AS successorId, coalesce(agents.name, people.name) AS authorName`
const withAuthors = `
  JOIN claim_lines ON claim_lines.number = it.line
  JOIN people ON people.id = claim_lines.person_id
  LEFT JOIN agents ON agents.id = it.agent_id`

const selectClaims = `SELECT ${written}, it.text FROM claims it ${withAuthors}`
const selectChecks = `SELECT ${written}, it.spec FROM checks it ${withAuthors}`
const selectAttached = `
  SELECT ${written}, it.text, attached.ended_by AS detachedBy
  FROM claim_attachments attached JOIN claims it ON it.line = attached.line ${withAuthors}
  WHERE attached.person_id = ? AND subject_kind = ? AND subject_name = ?`

export function authorOf({ agentId, authorName }: Written): Authorship {
  return { kind: agentId === null ? 'person' : 'agent', name: authorName }
}

export function isSameSubject(one: Subject, other: Subject): boolean {
  return one.kind === other.kind && one.name === other.name
}

export function createClaimRows({ store, clock }: Foundation): ClaimRows {
  const newId = createSortableIds(clock)
  const now = () => clock.now().toISOString()
  const kindOf = ({ agent }: Caller): Ender => (agent ? 'agent' : 'person')

  function checksWhere(condition: string, value: string | number): CheckRow[] {
    const sql = `${selectChecks} WHERE ${condition} ORDER BY it.number`
    return store
      .all<Written & { spec: string }>(sql, value)
      .map((row) => ({ ...row, spec: JSON.parse(row.spec) as SettledSpec }))
  }

  function addWording({ agent }: Caller, line: number, text: string): string {
    const id = newId()
    const sql = 'INSERT INTO claims (id, line, text, agent_id, created_at) VALUES (?, ?, ?, ?, ?)'
    store.run(sql, id, line, text, agent?.id ?? null, now())
    return id
  }

  const rows: ClaimRows = {
    claim: (id) => store.get(`${selectClaims} WHERE it.id = ?`, id),
    check: (id) => checksWhere('it.id = ?', id)[0],
    headOf: (line) => store.get(`${selectClaims} WHERE it.line = ? AND it.ended_at IS NULL`, line),
    checksOf: (line) => checksWhere('it.line = ? AND it.ended_at IS NULL', line),
    everChecksOf: (line) => checksWhere('it.line = ?', line),
    everOn: (personId, { kind, name }) => store.all(selectAttached, personId, kind, name),

    claimsOn(personId, { kind, name }) {
      const active = 'attached.ended_at IS NULL AND it.ended_at IS NULL'
      const sql = `${selectAttached} AND ${active} ORDER BY attached.line`
      return store.all(sql, personId, kind, name)
    },

    subjectsOf: (line) =>
      store.all(
        `SELECT subject_kind AS kind, subject_name AS name FROM claim_attachments
         WHERE line = ? AND ended_at IS NULL ORDER BY rowid`,
        line,
      ),

    claimedSubjects: (personId) =>
      store.all(
        `SELECT DISTINCT subject_kind AS kind, subject_name AS name
         FROM claim_attachments attached JOIN claims USING (line)
         WHERE person_id = ? AND attached.ended_at IS NULL AND claims.ended_at IS NULL
         ORDER BY kind, name`,
        personId,
      ),

    addClaim(caller, subject, text, specs) {
      const sql = 'INSERT INTO claim_lines (person_id) VALUES (?) RETURNING number AS line'
      const { line } = store.one<{ line: number }>(sql, caller.person.id)

      rows.attach(caller, line, subject)
      for (const spec of specs) rows.addCheck(caller, line, spec)
      return addWording(caller, line, text)
    },

    reword(caller, claim, text) {
      const id = addWording(caller, claim.line, text)
      rows.end('claims', caller, claim.id, id)
      return id
    },

    addCheck({ agent }, line, spec) {
      const id = newId()
      const sql = 'INSERT INTO checks (id, line, spec, agent_id, created_at) VALUES (?, ?, ?, ?, ?)'
      store.run(sql, id, line, JSON.stringify(spec), agent?.id ?? null, now())
      return id
    },

    end(table, caller, id, successorId) {
      const sql = `UPDATE ${table} SET ended_at = ?, ended_by = ?, successor_id = ? WHERE id = ?`
      store.run(sql, now(), kindOf(caller), successorId ?? null, id)
    },

    attach({ person }, line, { kind, name }) {
      store.run(
        `INSERT INTO claim_attachments (line, person_id, subject_kind, subject_name)
         VALUES (:line, :personId, :kind, :name)
         ON CONFLICT DO UPDATE SET ended_at = NULL, ended_by = NULL`,
        { line, personId: person.id, kind, name },
      )
    },

    detach(caller, line, { kind, name }) {
      store.run(
        `UPDATE claim_attachments SET ended_at = :at, ended_by = :by
         WHERE line = :line AND subject_kind = :kind AND subject_name = :name`,
        { at: now(), by: kindOf(caller), line, kind, name },
      )
    },
  }
  return rows
}
