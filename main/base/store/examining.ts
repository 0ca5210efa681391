import { statSync } from 'node:fs'
import Database from 'better-sqlite3'
import { messageOf, systemCode } from '../failures.ts'
import { excerpt } from '../text.ts'
import { migrations } from './migrations/index.ts'
import { openReader, type Reader, wrapDatabase } from './store.ts'

/** An empty database of the current format. */
export function blankDatabase(path: string): Database.Database {
  const database = new Database(path)
  database.transaction(() => migrations.forEach((migration) => database.exec(migration)))()
  database.pragma(`user_version = ${migrations.length}`)
  return database
}

/** Whether SQLite blames the file's content, and not the disk, a lock or a permission. */
export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB|ERROR|CONSTRAINT|MISMATCH|TOOBIG)/.test(systemCode(error) ?? '')
}

/**
 * What is wrong with a database, if anything. It reads every page and holds each index to its
 * table, through a connection of its own, so that no cached page hides the one on the disk.
 */
export function damageTo(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats?.size) return stats ? 'it is empty' : 'it is missing'

  let reader: Reader | undefined
  try {
    reader = openReader(path)
    const sql = 'SELECT integrity_check AS verdict FROM pragma_integrity_check LIMIT 1'
    const { verdict } = reader.one<{ verdict: string }>(sql)
    if (verdict === 'ok') return missingPart(reader)
    return excerpt(verdict.replace(/^\*\*\*.*\n/, '').replace(/\n.*/s, ''), 200)
  } catch (error) {
    if (isDamage(error)) return messageOf(error)
    throw error
  } finally {
    reader?.close()
  }
}

function missingPart(reader: Reader): string | undefined {
  const { format } = reader.one<{ format: number }>(
    'SELECT user_version AS format FROM pragma_user_version',
  )
  if (format === 0) return 'it is empty'
  if (format !== migrations.length) return undefined

  const partsOf = (each: Reader) =>
    each
      .all<{ part: string }>("SELECT type || ' ' || name AS part FROM sqlite_schema")
      .map(({ part }) => part)
  const blank = wrapDatabase(blankDatabase(':memory:'))
  const expected = partsOf(blank)
  blank.close()

  const found = new Set(partsOf(reader))
  const missing = expected.find((part) => !found.has(part))
  return missing && `its ${missing} is missing`
}
