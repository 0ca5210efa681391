import { mkdirSync, truncateSync } from 'node:fs'
import Database from 'better-sqlite3'
import { systemCode, toCroftError } from '../failures.ts'
import { essentialsOf, type Home, requireWritable } from '../home/index.ts'

export interface HomeLock {
  release(): void
}

/**
 * Takes the home's lock, creating the home's folder if need be; undefined if another process has it.
 * It is an open transaction on a file of its own, so the OS releases it however the holder ends.
 */
export function tryLockHome(home: Home): HomeLock | undefined {
  // SQLite would open a read-only file without a word, and its lock would then keep nobody out.
  requireWritable(essentialsOf(home))

  let database: Database.Database | undefined
  try {
    mkdirSync(home.root, { recursive: true, mode: 0o700 })
    const held = (database = new Database(home.lock, { timeout: 0 }))
    // No journal file, so the lock can be taken on a full disk.
    held.pragma('journal_mode = MEMORY')
    held.exec('BEGIN EXCLUSIVE')
    return { release: () => void held.close() }
  } catch (error) {
    database?.close()
    if (systemCode(error) === 'SQLITE_BUSY') return undefined
    if (!/^SQLITE_(NOTADB|CORRUPT)$/.test(systemCode(error) ?? '')) throw toCroftError(error)

    // The file holds no data, so whatever got into it can go.
    truncateSync(home.lock)
    return tryLockHome(home)
  }
}
