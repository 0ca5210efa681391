import { closeSync, openSync, readSync, writeSync } from 'node:fs'
import type Database from 'better-sqlite3'
import { CroftError } from '../../contract/index.ts'
import { messageOf } from '../failures.ts'
import { blankDatabase, isDamage } from './examining.ts'
import { migrations } from './migrations/index.ts'
import { type Store, wrapDatabase } from './store.ts'

export interface Salvage {
  /** A copy of the damaged database, with its journal beside it. It is altered. */
  from: string
  to: string
  /** Tables that the home can do without. Each group is kept whole, or left empty. */
  expendable: string[][]
  /** Tables that are not copied at all, and the means to fill them. */
  renewed: { tables: string[]; fill(store: Store): void }
}

const magic = 'SQLite format 3\0'
const headerBytes = 100
const pageBytes = 4096
/** From https://sqlite.org/fileformat.html#the_database_header */
const at = { pageSize: 16, versions: 18, schemaFormat: 44, encoding: 56, format: 60 }

/** Copies every row into a new database. Throws `home_damaged` unless all that matters came along. */
export function salvageDatabase({ from, to, expendable, renewed }: Salvage): void {
  renewHeader(from)
  const database = blankDatabase(to)
  try {
    const store = wrapDatabase(database)
    database.pragma('foreign_keys = OFF')
    database.pragma('synchronous = OFF')
    attach(database, from)

    const tables = tablesOf(store, 'main')
    const stranger = tablesOf(store, 'damaged').find((name) => !tables.includes(name))
    if (stranger) throw beyondRepair(`its table ${stranger} is unknown to this Croft`)

    const wanted = tables.filter((name) => !renewed.tables.includes(name))
    withoutTriggers(store, () => copyTables(store, wanted, expendable))
    database.exec('DETACH damaged')
    // This last commit takes the whole file to the disk.
    database.pragma('synchronous = FULL')
    database.pragma('fullfsync = ON')
    store.transaction(() => renewed.fill(store))

    const orphan = store.get<{ table: string }>('SELECT "table" FROM pragma_foreign_key_check')
    if (orphan) throw beyondRepair(`rows that its table ${orphan.table} refers to are lost`)
  } finally {
    database.close()
  }
}

function beyondRepair(why: string, cause?: unknown): CroftError {
  return new CroftError('home_damaged', `The database cannot be rebuilt: ${why}.`, { cause })
}

/** Nothing in a header is needed to read the tables. With no page count, a short file opens too. */
function renewHeader(path: string): void {
  const file = openSync(path, 'r+')
  try {
    const old = Buffer.alloc(headerBytes)
    readSync(file, old, 0, headerBytes, 0)
    const format = old.readUInt32BE(at.format)
    if (old.toString('latin1').startsWith(magic) && format > 0 && format < migrations.length)
      throw beyondRepair('it is of an older format')

    const header = Buffer.alloc(headerBytes)
    header.write(magic, 'latin1')
    header.writeUInt16BE(pageBytes, at.pageSize)
    header.set([2, 2, 0, 64, 32, 32], at.versions)
    header.writeUInt32BE(4, at.schemaFormat)
    header.writeUInt32BE(1, at.encoding)
    writeSync(file, header, 0, headerBytes, 0)
  } finally {
    closeSync(file)
  }
}

function attach(database: Database.Database, path: string): void {
  try {
    // Only so does SQLite read a schema that names pages beyond the end of the file.
    database.unsafeMode().pragma('writable_schema = ON')
    database.prepare('ATTACH ? AS damaged').run(path)
    database.prepare('SELECT * FROM damaged.sqlite_schema').all()
  } catch (cause) {
    if (!isDamage(cause)) throw cause
    throw beyondRepair(`its list of tables is lost (${messageOf(cause)})`, cause)
  }
}

function tablesOf(store: Store, schema: string): string[] {
  const sql = `SELECT name FROM ${schema}.sqlite_schema WHERE type = 'table'`
  const names = store.all<{ name: string }>(sql).map(({ name }) => name)
  return names.filter((name) => !name.startsWith('sqlite_stat'))
}

function withoutTriggers(store: Store, work: () => void): void {
  const triggers = store.all<{ name: string; sql: string }>(
    "SELECT name, sql FROM main.sqlite_schema WHERE type = 'trigger' ORDER BY rowid",
  )
  store.transaction(() => triggers.forEach(({ name }) => store.exec(`DROP TRIGGER main.${name}`)))
  work()
  store.transaction(() => triggers.forEach(({ sql }) => store.exec(sql)))
}

function copyTables(store: Store, tables: string[], expendable: string[][]): void {
  // Last, since copying the other tables writes to it.
  const counters = 'sqlite_sequence'
  const needed = tables.filter((name) => ![counters, ...expendable.flat()].includes(name))
  const lost = needed.filter((name) => !tryToCopy(store, [name]))
  if (lost.length > 0) {
    const more = lost.length > 5 ? ` and ${lost.length - 5} more tables` : ''
    throw beyondRepair(`rows of ${lost.slice(0, 5).join(', ')}${more} are lost`)
  }
  for (const group of [...expendable, [counters]]) tryToCopy(store, group)
}

/** All of them, or none. */
function tryToCopy(store: Store, tables: string[]): boolean {
  // Beforehand, since SQLite commits no transaction that has met damage.
  const counts = tables.map((table) => countByIndex(store, table))
  try {
    // A write transaction on the damaged file would fail, so this one is not begun as such.
    store.exec('BEGIN')
    const isWhole = tables.every((table, index) => copyTable(store, table) >= (counts[index] ?? 0))
    store.exec(isWhole ? 'COMMIT' : 'ROLLBACK')
    return isWhole
  } catch (error) {
    if (!isDamage(error)) throw error
    rollBack(store)
    return false
  }
}

function rollBack(store: Store): void {
  try {
    store.exec('ROLLBACK')
  } catch (error) {
    if (!messageOf(error).includes('no transaction is active')) throw error
  }
}

function copyTable(store: Store, table: string): number {
  // With `SELECT *` SQLite would copy the indexes too, damage and all.
  const columns = store
    .all<{ name: string }>("SELECT name FROM pragma_table_info(?, 'main')", table)
    .map(({ name }) => `[${name}]`)
    .join(', ')
  store.run(`DELETE FROM main.${table}`)
  return store.run(
    `INSERT INTO main.${table} (${columns}) SELECT ${columns} FROM damaged.${table} NOT INDEXED`,
  )
}

/** A second opinion, for a page that looks sound and holds too few rows. */
function countByIndex(store: Store, table: string): number | undefined {
  try {
    return store.one<{ count: number }>(`SELECT count(*) AS count FROM damaged.${table}`).count
  } catch (error) {
    if (isDamage(error)) return undefined
    throw error
  }
}
