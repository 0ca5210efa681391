import { sha256 } from '../../../base/ids.ts'
import { createBreather } from '../../../base/slices.ts'
import type { Store } from '../../../base/store/index.ts'
import type { AuditCheck } from '../../../contract/index.ts'
import type { Head } from './appending.ts'
import { entryColumns, type EntryRow, hashOf, type Link, sealOf } from './entries.ts'

type Row = Link & (EntryRow | Record<Exclude<keyof EntryRow, 'number'>, null>)

const batchSize = 200

/** Walks the chain in slices. `witnessed` is the newest link that was noted outside the database. */
export async function verifyChain(store: Store, witnessed?: Head): Promise<AuditCheck> {
  const breathe = createBreather()
  let before: Head = { number: 0, hash: '' }
  const brokenAt = (number: number, reason: string) => ({
    entries: before.number,
    broken: { id: String(number), reason },
  })

  for (;;) {
    const rows = store.all<Row>(
      `SELECT number, owner, seal, hash, ${entryColumns}
       FROM audit_chain LEFT JOIN audit_entries USING (number)
       WHERE number > ? ORDER BY number LIMIT ?`,
      ...[before.number, batchSize],
    )
    if (rows.length === 0) break

    // Read with each batch, since a person may be erased between two.
    const people = store.all<{ id: string }>('SELECT id FROM people WHERE NOT leaving')
    const living = new Set(people.map(({ id }) => sha256(id)))
    for (const row of rows) {
      if (row.number !== before.number + 1) return brokenAt(before.number + 1, 'It was removed.')
      const fault = faultOfLink(row, before, witnessed) ?? faultOfEntry(store, row, living)
      if (fault) return brokenAt(row.number, fault)
      before = row
    }
    await breathe()
  }

  if (witnessed && witnessed.number > before.number)
    return brokenAt(before.number + 1, 'It is missing, with all that followed it.')
  const stray = store.get<{ number: number }>(
    'SELECT number FROM audit_entries WHERE number > ? OR number < 1',
    before.number,
  )
  if (stray && !store.get('SELECT 1 FROM audit_chain WHERE number = ?', stray.number))
    return brokenAt(stray.number, 'It has no link in the chain.')
  return { entries: before.number, broken: null }
}

function faultOfLink(link: Link, before: Head, witnessed?: Head): string | undefined {
  if (hashOf(before.hash, link) !== link.hash) return 'It does not follow from the one before it.'
  if (link.number === witnessed?.number && link.hash !== witnessed.hash)
    return 'It is not the entry that stood there: the log was cut, or written anew.'
  return undefined
}

function faultOfEntry(store: Store, row: Row, living: Set<string>): string | undefined {
  if (row.personId === null) return living.has(row.owner) ? 'It was removed.' : undefined
  if (sealOf(row) !== row.seal) return 'It was changed.'
  if (row.words !== null)
    return sha256(row.words) === row.wordsHash ? undefined : 'Its words were changed.'

  const { isExplained } = store.one<{ isExplained: number }>(
    `SELECT (:conversationId IS NOT NULL
               AND NOT EXISTS (SELECT 1 FROM conversations WHERE id = :conversationId))
         OR EXISTS (SELECT 1 FROM audit_entries WHERE about = :number AND type = 'erasure')
         AS isExplained`,
    { conversationId: row.conversationId, number: row.number },
  )
  return isExplained ? undefined : 'Its words were removed, and nothing was erased.'
}
