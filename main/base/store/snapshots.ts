import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { CroftError, type Snapshot } from '../../contract/index.ts'
import type { Home } from '../home/index.ts'
import { migrations } from './migrations/index.ts'
import { openReader, type Reader, wrapDatabase } from './store.ts'

export const currentFormat = migrations.length

/** Starts the name of what a repair keeps among the snapshots. */
export const damagedPrefix = 'croft-damaged-'

const snapshotsKept = 3
const snapshotName = /^croft-format-(\d+)-(\d+)\.db$/

/** The database as it is at one moment, without the bytes of deleted rows. Writers are not held up. */
export function copyDatabase(from: string, to: string): void {
  const database = new Database(from, { readonly: true, fileMustExist: true })
  try {
    copyVerified(database, to)
  } finally {
    database.close()
  }
}

export function faultOfDatabase(reader: Reader): string | undefined {
  const sql = 'SELECT quick_check AS verdict FROM pragma_quick_check LIMIT 1'
  const { verdict } = reader.one<{ verdict: string }>(sql)
  return verdict === 'ok' ? undefined : verdict
}

function copyVerified(database: Database.Database, to: string): void {
  wrapDatabase(database).run('VACUUM INTO ?', to)
  chmodSync(to, 0o600)

  const copy = openReader(to)
  try {
    const fault = faultOfDatabase(copy)
    if (fault === undefined) return
    throw new CroftError('home_damaged', `A copy of the database came out damaged: ${fault}.`, {
      remedy: "Check the home's disk, and run croft doctor.",
    })
  } finally {
    copy.close()
  }
}

/** Newest first. */
export function snapshotsOf(home: Home): Snapshot[] {
  const names = existsSync(home.snapshots) ? readdirSync(home.snapshots) : []
  return names
    .flatMap((name) => {
      const [, format, time] = snapshotName.exec(name) ?? []
      if (format === undefined) return []
      const path = join(home.snapshots, name)
      const at = new Date(Number(time)).toISOString()
      return [{ path, format: Number(format), at, bytes: statSync(path).size }]
    })
    .sort((one, other) => other.at.localeCompare(one.at))
}

export function takeSnapshot(database: Database.Database, home: Home, format: number): void {
  mkdirSync(home.snapshots, { recursive: true, mode: 0o700 })
  const unfinished = join(home.snapshots, 'croft-format-unfinished')
  const path = join(home.snapshots, `croft-format-${format}-${Date.now()}.db`)
  try {
    rmSync(unfinished, { force: true })
    copyVerified(database, unfinished)
    renameSync(unfinished, path)
  } finally {
    rmSync(unfinished, { force: true })
  }

  // One for each format, so that a migration which fails at every start pushes out no older one.
  const earlier = snapshotsOf(home).filter((each) => each.path !== path)
  const kept = earlier.filter((each) => each.format !== format).slice(0, snapshotsKept - 1)
  for (const each of earlier) if (!kept.includes(each)) rmSync(each.path)
}
