import { personalDrafts } from '../../ui/personal.ts'
import { withEntry } from '../../ui/remembered.ts'

/** A person's unsaved text. It stays, whatever happens to the note, until they save or discard it. */
export interface NoteDraft {
  text: string
  /** The revision that they started from. */
  base: string | null
}

export const useNoteDrafts = personalDrafts<NoteDraft>('note-drafts')

export function noteDraftOf(id: string): NoteDraft | undefined {
  return useNoteDrafts.getState().drafts[id]
}

export function setNoteDraft(id: string, draft: NoteDraft | undefined): void {
  useNoteDrafts.setState(({ drafts }) => ({ drafts: withEntry(drafts, id, draft) }))
}
