import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { systemCode, unlessMissing } from '../../../base/failures.ts'
import type { Home } from '../../../base/home/index.ts'
import { damagedPrefix, openReader, type Reader, type Store } from '../../../base/store/index.ts'
import { CroftError } from '../../../contract/index.ts'

const readersPatienceMs = 30_000
const pollMs = 25

/**
 * Leaves no deleted byte in the database or its journal. `secure_delete` would slow every write, and
 * reach neither what was deleted before it was on nor the copies that rebalancing leaves in pages.
 */
export async function scrubDatabase(store: Store): Promise<void> {
  store.exec('VACUUM')

  const deadline = performance.now() + readersPatienceMs
  while (!emptyJournal(store)) {
    if (performance.now() > deadline)
      throw new CroftError('busy', 'Another program is reading the database.')
    await sleep(pollMs)
  }
}

/** False while a reader needs the journal. SQLite's own wait would hold up the whole thread. */
function emptyJournal(store: Store): boolean {
  const { timeout } = store.one<{ timeout: number }>('SELECT timeout FROM pragma_busy_timeout')
  store.exec('PRAGMA busy_timeout = 0')
  try {
    return store.one<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)').busy === 0
  } finally {
    store.exec(`PRAGMA busy_timeout = ${timeout}`)
  }
}

/** Deletes the copies of the database that were made while the person was in it. */
export async function removeSnapshots(home: Home, personId: string): Promise<void> {
  for (const path of await snapshotsHolding(home, 'SELECT 1 FROM people WHERE id = ?', personId))
    await rm(path, { force: true })
}

/** The copies of the database in which a query finds a row. */
export async function snapshotsHolding(
  home: Home,
  sql: string,
  ...values: (string | number)[]
): Promise<string[]> {
  const names = (await unlessMissing(readdir(home.snapshots))) ?? []
  return names
    .filter(
      (name) =>
        // No query can tell what a damaged one holds.
        name.startsWith(damagedPrefix) ||
        (name.startsWith('croft-format-') && mayHold(join(home.snapshots, name), sql, values)),
    )
    .map((name) => join(home.snapshots, name))
}

function mayHold(snapshot: string, sql: string, values: (string | number)[]): boolean {
  let reader: Reader | undefined
  try {
    reader = openReader(snapshot)
    return reader.get(sql, ...values) !== undefined
  } catch (error) {
    // One that a crash cut short is of no use as a copy, and may still hold text.
    if (systemCode(error)?.startsWith('SQLITE_')) return true
    throw error
  } finally {
    reader?.close()
  }
}
