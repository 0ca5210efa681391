import type { Caller } from '../../base/caller.ts'
import { foldCase } from '../../base/text.ts'
import { allPages } from '../../contract/index.ts'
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

  const beside = await allPages(async (cursor) => {
    const page = await door.handlers['notes.list']({ vault, folder, limit: 1000, cursor }, caller)
    return [page.notes.map(({ id }) => foldCase(id)), page.next]
  })
  const taken = new Set(beside)

  const id = `${firstFree(note.stem, (stem) => !taken.has(foldCase(`${stem}.md`)))}.md`
  const text = withFields('', { description: note.description }) + note.text
  return (await door.handlers['notes.write']({ id, text, expectedRevision: null }, caller)).id
}
