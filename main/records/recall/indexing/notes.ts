import type { Foundation } from '../../../base/foundation.ts'
import { dateIn, dayOfMoment } from '../days.ts'
import { shelfOf } from '../shelves.ts'
import type { PassageStore, Source } from './passage-store.ts'
import { linesOfNote, packed } from './passages.ts'

/** A note as a read returned it. */
export interface ReadNote {
  vaultId: number
  /** Its row in `notes`. When that is deleted, so is all that the index holds of it. */
  number: number
  revision: string
  /** Its path, description and tags. */
  title: string
  /** The frontmatter, which may give its date. */
  head: string
  body: string
  /** Undefined for a revision that is being written now. */
  writtenAt: string | undefined
}

const dateField = /^(?:date|created)\s*:(.{1,80})$/im

/** It joins the caller's transaction, so the index is never behind an acknowledged write. */
export function indexNote({ store, clock }: Foundation, held: PassageStore, note: ReadNote): void {
  const { vaultId, number, revision, title, head, body, writtenAt } = note
  const shelf = shelfOf(vaultId, 'note')
  const { due, ...source } =
    store.get<Source & { due: string | null }>(
      'SELECT id, shelf, due FROM sources WHERE note_id = ?',
      number,
    ) ??
    store.one<Source & { due: null }>(
      'INSERT INTO sources (shelf, note_id) VALUES (?, ?) RETURNING id, shelf, due',
      shelf,
      number,
    )
  if (due === 'whole') held.clear(source)

  const day = dateIn(dateField.exec(head)?.[1] ?? '') ?? dateIn(title)
  const passages = packed(linesOfNote(body, day))
  const heading = { text: title.toWellFormed(), day }
  held.replace(
    source,
    [heading, ...(passages.length > 0 ? passages : [heading])],
    dayOfMoment(writtenAt === undefined ? clock.now() : new Date(writtenAt)),
  )
  store.run(
    `UPDATE sources SET revision = ?, due = NULL,
       unvalidated = (SELECT unvalidated FROM vaults WHERE id = ?) WHERE id = ?`,
    revision,
    vaultId,
    source.id,
  )
}
