import type { Reader } from '../../../base/store/index.ts'
import { type Entry, jsonEntry } from '../../../base/archives/index.ts'

/** Only what they sent. A share that they received is its sender's, unless they saved it. */
export function* shareEntries(reader: Reader, personId: string): Generator<Entry> {
  const sent = reader.all<{ id: string }>('SELECT id FROM shares WHERE person_id = ?', personId)

  for (const { id } of sent) {
    const sql = 'SELECT kind, title, created_at AS at, text FROM shares WHERE id = ?'
    const share = reader.get<object>(sql, id)
    const receivers = reader.all<{ name: string }>(
      `SELECT name FROM share_receivers JOIN people ON people.id = person_id
       WHERE share_id = ? AND NOT leaving`,
      id,
    )
    if (share)
      yield jsonEntry(`shares/${id}.json`, { to: receivers.map(({ name }) => name), ...share })
  }
}
