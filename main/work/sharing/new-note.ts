import type { Caller } from '../../base/caller.ts'
import { foldCase } from '../../base/text.ts'
import { type Door, firstFree, parseNoteId, withFields } from '../../records/vault/index.ts'

interface NewNote {
  /** The id that it should have, without ".md". A number is added if that is taken. */
  stem: string
  description: string
  text: string
}

/** Writes a note that replaces no other, and gives its id. */
export async function writeNewNote(door: Door, caller: Caller, note: NewNote): Promise<string> {
  const { vault, path } = parseNoteId(`${note.stem}.md`)
  const folder = path.slice(0, path.lastIndexOf('/') + 1)

  const taken = new Set<string>()
  let cursor: string | undefined
  do {
    const page = await door.handlers['notes.list']({ vault, folder, limit: 1000, cursor }, caller)
    for (const { id } of page.notes) taken.add(foldCase(id))
    cursor = page.next
  } while (cursor)

  const id = `${firstFree(note.stem, (stem) => !taken.has(foldCase(`${stem}.md`)))}.md`
  const text = withFields('', { description: note.description }) + note.text
  return (await door.handlers['notes.write']({ id, text, expectedRevision: null }, caller)).id
}
