import { personalDrafts } from '../../ui/personal.ts'
import { withEntry } from '../../ui/remembered.ts'
import type { Attachment } from './attachments.ts'

/** What stands in a composer. */
export interface Unsent {
  text: string
  attached: Attachment[]
}

const useTexts = personalDrafts<string>('unsent')
// Apart from the text, so that they are not saved again with every key.
const useAttached = personalDrafts<Attachment[]>('attached')

export function useUnsent(key: string): Unsent {
  const text = useTexts(({ drafts }) => drafts[key])
  const attached = useAttached(({ drafts }) => drafts[key])
  return { text: text ?? '', attached: attached ?? [] }
}

export function unsentOf(key: string): Unsent {
  return {
    text: useTexts.getState().drafts[key] ?? '',
    attached: useAttached.getState().drafts[key] ?? [],
  }
}

export function setUnsentText(key: string, text: string): void {
  useTexts.setState(({ drafts }) => ({ drafts: withEntry(drafts, key, text || undefined) }))
}

export function setAttached(key: string, attached: Attachment[]): void {
  const kept = attached.length > 0 ? attached : undefined
  useAttached.setState(({ drafts }) => ({ drafts: withEntry(drafts, key, kept) }))
}

export function forgetUnsent(key: string): void {
  setUnsentText(key, '')
  setAttached(key, [])
}

/** Puts something back, ahead of whatever has been typed since. */
export function restoreUnsent(key: string, earlier: Unsent): void {
  const later = unsentOf(key)
  setUnsentText(key, [earlier.text, later.text].filter(Boolean).join('\n'))
  setAttached(key, [...earlier.attached, ...later.attached])
}
