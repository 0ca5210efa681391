import type { Subject } from '../../../main/contract/index.ts'
import type { Starter } from '../../shell/navigation.ts'
import { personalDrafts } from '../../ui/personal.ts'
import { withEntry } from '../../ui/remembered.ts'

/** What a person has typed and not yet published. It stays until they publish or discard it. */
export interface Draft {
  text: string
  /** A custom step's. A workflow has both in its text. */
  name: string
  description: string
  /** The version that they started from. Null for something new. */
  base: number | null
  starter?: Starter
}

export const useDrafts = personalDrafts<Draft>('work-drafts')

export function draftKeyOf(place: Subject | Starter): string {
  return 'name' in place
    ? `${place.kind}/${place.name}`
    : `new-${place.kind}/${place.example ?? ''}`
}

export function setDraft(key: string, draft: Draft | undefined): void {
  useDrafts.setState(({ drafts }) => ({ drafts: withEntry(drafts, key, draft) }))
}
