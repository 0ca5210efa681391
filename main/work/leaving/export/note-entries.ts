import { type Entry, entryOf, jsonEntry } from '../../../base/archives/index.ts'
import type { Reader } from '../../../base/store/index.ts'
import { decodeText } from '../../../base/text.ts'
import { acceptedNotes, noteId } from '../../../records/vault/index.ts'
import type { Writings } from './plan.ts'

export async function* noteEntries(
  reader: Reader,
  { vaults, format }: Writings,
): AsyncGenerator<Entry> {
  for (const vault of vaults) {
    for (const { path, revision, description, read } of acceptedNotes(reader, vault)) {
      const bytes = await read()
      if (format !== 'json') yield entryOf(`notes/${vault.name}/${path}`, bytes)
      if (format === 'markdown') continue

      const history = reader.all(
        `SELECT revision, author, at, summary FROM note_history
         WHERE vault_id = (SELECT id FROM vaults WHERE name = ?) AND path = ? ORDER BY id DESC`,
        vault.name,
        path,
      )
      const { text } = decodeText(bytes)
      const note = { id: noteId(vault.name, path), revision, description, text, history }
      yield jsonEntry(`notes/${vault.name}/${path.replace(/\.md$/i, '')}.json`, note)
    }
  }
}
