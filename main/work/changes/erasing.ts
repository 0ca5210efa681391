import type { Foundation } from '../../base/foundation.ts'
import type { StoredPacket, StoredResult } from './shelf.ts'

interface Quotations {
  names(text: string): boolean
  quotes(text: string): boolean
  redacted<Value>(value: Value): Value
}

interface Row {
  id: string
  number: number
  personId: string
  json: string
  text: string
}

/** The fields of a result that hold words. The others hold ids and states, which must stay whole. */
const worded = new Set([
  'text',
  'reason',
  'quote',
  'mend',
  'says',
  'seen',
  'content',
  'feedback',
  'reservations',
  'unclaimed',
  'note',
  'summary',
  'question',
])

/** Takes an erased note out of packets and results. With no `personId`, it was everyone's note. */
export function eraseFromChanges(
  { store, events }: Foundation,
  personId: string | null,
  quotations: Quotations,
): void {
  const rowsOf = (table: string, json: string, text: string) =>
    store.all<Row>(
      `SELECT id, number, person_id AS personId, ${json} AS json, ${text} AS text
       FROM ${table} JOIN changes ON id = change_id WHERE ${text} IS NOT NULL`,
    )
  const isTheirs = (row: Row) => personId === null || row.personId === personId
  const own = 'WHERE change_id = ? AND number = ?'

  for (const row of rowsOf('change_packets', 'packet', 'markdown')) {
    const { origins } = JSON.parse(row.json) as StoredPacket
    if (!quotations.names(origins.join('\n')) && !(isTheirs(row) && quotations.quotes(row.text)))
      continue
    store.run(`UPDATE change_packets SET markdown = NULL ${own}`, row.id, row.number)
    events.record(row.personId, { type: 'changes.changed' })
  }

  const redact = (key: string, value: unknown) =>
    worded.has(key) ? quotations.redacted(value) : value
  for (const row of rowsOf('change_results', 'result', 'report').filter(isTheirs)) {
    const json = JSON.stringify(JSON.parse(row.json) as StoredResult, redact)
    const report = quotations.redacted(row.text)
    if (json === row.json && report === row.text) continue
    const sql = `UPDATE change_results SET result = ?, report = ? ${own}`
    store.run(sql, json, report, row.id, row.number)
    events.record(row.personId, { type: 'changes.changed' })
  }
}
