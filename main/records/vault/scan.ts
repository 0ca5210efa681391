import { lstatSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isMissing } from '../../base/failures.ts'
import { openLeanReader } from '../../base/store/index.ts'
import { isMarkdown } from './note-ids.ts'
import { lastCharacter } from './note-index.ts'
import { stampOf } from './working-files.ts'

export interface ScanRequest {
  database: string
  vaultId: number
  folder: string
  /** Empty for the whole vault, or a subfolder with its slash. */
  prefix: string
}

/** Editors and systems keep their own things under such names, as in .trash and ._note.md. */
export function isHidden(path: string): boolean {
  return /(^|\/)\./.test(path)
}

/** The paths whose working file may differ from the accepted note. It reads no file's content. */
export function scanWorkingTree({ database, vaultId, folder, prefix }: ScanRequest): string[] {
  const reader = openLeanReader(database)
  const suspects: string[] = []
  const known = new Set<string>()

  try {
    // In pages, so that a vault of any size is scanned in little memory.
    for (let after = prefix, more = true; more;) {
      const rows = reader.all<{ path: string; stamp: string | null }>(
        `SELECT path, file_stamp AS stamp FROM notes
         WHERE vault_id = ? AND path > ? AND path < ? ORDER BY path LIMIT 2000`,
        vaultId,
        after,
        prefix + lastCharacter,
      )
      for (const { path, stamp } of rows) {
        known.add(path)
        if (stamp === null || stampOrNull(join(folder, path)) !== stamp) suspects.push(path)
        after = path
      }
      more = rows.length > 0
    }
  } finally {
    reader.close()
  }

  for (const path of markdownUnder(folder, prefix)) if (!known.has(path)) suspects.push(path)
  return suspects
}

function* markdownUnder(root: string, prefix: string): Generator<string> {
  for (const entry of entriesOf(join(root, prefix))) {
    if (isHidden(entry.name)) continue
    if (entry.isDirectory()) yield* markdownUnder(root, `${prefix}${entry.name}/`)
    else if (isMarkdown(entry.name)) yield prefix + entry.name
  }
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch (error) {
    if (isMissing(error)) return []
    throw error
  }
}

function stampOrNull(file: string): string | null {
  try {
    return stampOf(lstatSync(file, { bigint: true }))
  } catch (error) {
    if (isMissing(error)) return null
    throw error
  }
}
