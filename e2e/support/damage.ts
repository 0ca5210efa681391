import { readFileSync, writeFileSync } from 'node:fs'
import Database from 'better-sqlite3'

export const pageBytes = 4096

/** Runs work on a database, with the freedom of the sqlite3 shell. */
export function inDatabase(path, work) {
  const database = new Database(path).unsafeMode()
  try {
    database.pragma('foreign_keys = OFF')
    return work(database)
  } finally {
    database.close()
  }
}

export function overwrite(path, start, length) {
  writeFileSync(path, readFileSync(path).fill('garbage', start, start + length))
}

/** Every table and index, with the number of its first page. */
export function treesOf(path) {
  const sql = 'SELECT name, type, tbl_name AS "table", rootpage FROM sqlite_schema WHERE rootpage'
  return inDatabase(path, (database) => database.prepare(sql).all())
}

export function spoilPageOf(path, name) {
  const { rootpage } = treesOf(path).find((tree) => tree.name === name)
  overwrite(path, (rootpage - 1) * pageBytes, pageBytes)
}

export const failures = ({ checks }) => checks.filter(({ status }) => status === 'failed')
