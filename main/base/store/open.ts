import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import Database from 'better-sqlite3'
import { CroftError } from '../../contract/index.ts'
import { toCroftError } from '../failures.ts'
import type { Home } from '../home/index.ts'
import { migrations as currentMigrations } from './migrations/index.ts'
import { takeSnapshot } from './snapshots.ts'
import { type Store, wrapDatabase } from './store.ts'

/** Opens the home's database and brings it up to date. The caller must hold the home's lock. */
export function openStore(home: Home, migrations: string[] = currentMigrations): Store {
  if (!existsSync(home.database)) refuseIfLivedIn(home, 'is missing')
  // Opening an empty file would delete its journal, which may be all that is left.
  else if (statSync(home.database).size === 0) refuseIfLivedIn(home, 'is empty')

  let database: Database.Database | undefined
  try {
    mkdirSync(home.root, { recursive: true, mode: 0o700 })
    // A home may be a folder that others can enter. SQLite gives its journal the same mode.
    if (!existsSync(home.database)) writeFileSync(home.database, '', { mode: 0o600 })
    database = new Database(home.database)
    const version = database.pragma('user_version', { simple: true }) as number
    if (version > migrations.length) throw tooNew(version, migrations.length)
    if (version === 0) refuseIfLivedIn(home, 'is empty')

    database.pragma('journal_mode = WAL')
    database.pragma('synchronous = FULL')
    database.pragma('foreign_keys = ON')
    // Without this, macOS acknowledges writes that are still in the drive's cache.
    database.pragma('fullfsync = ON')

    if (version > 0 && version < migrations.length) takeSnapshot(database, home, version)
    migrate(database, migrations, version)
    return wrapDatabase(database)
  } catch (error) {
    database?.close()
    throw toCroftError(error)
  }
}

/** Starting afresh beside existing vaults would show an empty app, as if all were lost. */
function refuseIfLivedIn(home: Home, fault: string): void {
  if (!existsSync(home.vaults) || readdirSync(home.vaults).length === 0) return

  throw new CroftError('home_damaged', `${home.database} ${fault}, though the home has vaults.`, {
    remedy: 'Put it back from a backup, or set CROFT_HOME to a new folder. Nothing was changed.',
  })
}

function tooNew(found: number, known: number): CroftError {
  return new CroftError(
    'home_too_new',
    `This home's database is from a newer Croft (format ${found}; this one reads up to ${known}).`,
    { remedy: 'Update Croft. Nothing was changed.' },
  )
}

function migrate(database: Database.Database, migrations: string[], version: number): void {
  if (version === migrations.length) return

  database.transaction(() => {
    for (const migration of migrations.slice(version)) database.exec(migration)
    database.pragma(`user_version = ${migrations.length}`)
  })()
}
