import { randomUUID } from 'node:crypto'
import type { Foundation } from '../../../base/foundation.ts'
import { sha256 } from '../../../base/ids.ts'
import { type EntryRow, hashOf, type Link, type NewEntry, sealOf } from './entries.ts'

/** Of an action's own words. Each finding keeps its quote besides. */
const keptCharacters = 20_000

export type Head = Pick<Link, 'number' | 'hash'>

export function headOf({ store }: Pick<Foundation, 'store'>): Head {
  const sql = 'SELECT number, hash FROM audit_chain ORDER BY number DESC LIMIT 1'
  return store.get<Head>(sql) ?? { number: 0, hash: '' }
}

/** Adds an entry within the caller's transaction. */
export function appendEntry(
  { store, clock }: Pick<Foundation, 'store' | 'clock'>,
  entry: NewEntry,
): Head {
  const head = headOf({ store })
  const text = entry.words.text?.slice(0, keptCharacters).toWellFormed()
  const words = JSON.stringify({ ...entry.words, text, salt: randomUUID() })
  const row: EntryRow = {
    number: head.number + 1,
    personId: entry.personId,
    agentId: entry.agentId ?? null,
    conversationId: entry.conversationId ?? null,
    at: clock.now().toISOString(),
    type: entry.type,
    about: entry.about ?? null,
    kind: entry.kind ?? null,
    verdict: entry.verdict ?? null,
    drift: entry.drift ?? null,
    facts: JSON.stringify({ ...entry.facts, salt: randomUUID() }),
    wordsHash: sha256(words),
    words,
  }
  const link = { number: row.number, owner: sha256(row.personId), seal: sealOf(row) }
  const hash = hashOf(head.hash, link)

  store.run('INSERT INTO audit_chain VALUES (:number, :owner, :seal, :hash)', { ...link, hash })
  store.run(
    `INSERT INTO audit_entries VALUES (:number, :personId, :agentId, :conversationId, :at, :type,
       :about, :kind, :verdict, :drift, :facts, :wordsHash, :words)`,
    { ...row },
  )
  // The conversation was deleted while the action was examined.
  if (row.conversationId !== null) {
    store.run(
      `UPDATE audit_entries SET words = NULL
       WHERE number = ? AND NOT EXISTS (SELECT 1 FROM conversations WHERE id = conversation_id)`,
      row.number,
    )
  }
  return { number: row.number, hash }
}
