import type { Store } from '../../../base/store/index.ts'
import { excerpt, foldCase } from '../../../base/text.ts'
import { linksIn, mostLinksInNote } from '../../../contract/index.ts'
import type { ParsedNote } from '../frontmatter.ts'

const mostAliases = 100
const contextMargin = 100

export function withEnding(target: string): string {
  return /\.md$/i.test(target) ? target : `${target}.md`
}

/** What a link and the note that it leads to have in common: the last part, folded. */
export function nameIn(target: string): string {
  return foldCase(withEnding(target.slice(target.lastIndexOf('/') + 1)))
}

/** It joins the note's own write. The rows go when the note's does. */
export function indexLinks(store: Store, noteNumber: number, note: ParsedNote): void {
  store.run('DELETE FROM note_links WHERE note_id = ?', noteNumber)
  store.run('DELETE FROM note_aliases WHERE note_id = ?', noteNumber)

  for (const alias of aliasesOf(note)) {
    store.run('INSERT OR IGNORE INTO note_aliases VALUES (?, ?)', noteNumber, alias)
  }

  // Obsidian counts the links in a note's properties too.
  const text = note.head + note.body
  let [ordinal, line, lineStart, counted] = [0, 1, 0, 0]
  for (const { target, start, end } of linksIn(text)) {
    if (ordinal === mostLinksInNote) break
    if (target === '') continue

    for (const { 0: lineEnd, index } of text.slice(counted, start).matchAll(/\r\n?|\n/g)) {
      line++
      lineStart = counted + index + lineEnd.length
    }
    counted = start

    const row = [target.toWellFormed(), nameIn(target), line, around(text, lineStart, start, end)]
    store.run('INSERT INTO note_links VALUES (?, ?, ?, ?, ?, ?)', noteNumber, ordinal++, ...row)
  }
}

function around(text: string, lineStart: number, start: number, end: number): string {
  const from = Math.max(lineStart, start - contextMargin)
  const [stretch = ''] = text.slice(from, end + 2 * contextMargin).split(/[\r\n]/, 1)
  return (from > lineStart ? '…' : '') + excerpt(stretch, 2 * contextMargin).toWellFormed()
}

/** A list, or in older notes one text with commas. */
function aliasesOf({ fields }: ParsedNote): string[] {
  const given = fields.aliases ?? fields.alias
  const listed: unknown[] = typeof given === 'string' ? given.split(',') : [given].flat()
  return listed
    .filter((alias) => typeof alias === 'string' || typeof alias === 'number')
    .map((alias) => String(alias).trim())
    .filter((alias) => alias !== '')
    .slice(0, mostAliases)
    .map((alias) => foldCase(withEnding(alias)))
}
