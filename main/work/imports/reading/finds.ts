import type { ImportFormat, ImportSkip } from '../../../contract/index.ts'
import type { ArrivingMessage } from '../../../records/conversations/index.ts'

export interface FoundConversation {
  kind: 'conversation'
  /** The same in every export that holds it. */
  origin: string
  title: string
  createdAt: string
  updatedAt: string
  /** Each digest covers its message and all before it. */
  messages: (ArrivingMessage & { digest: string })[]
  /** What was left out of it, which matters only if it is taken in. */
  leftOut: ImportSkip[]
}

export interface FoundNote {
  kind: 'note'
  path: string
  bytes: Uint8Array
  /** Where its file lies, if that has other names too, any of which may be fenced. */
  linkedAt?: string | undefined
  /** Its name in the source, if it could not keep that. */
  givenName?: string | undefined
  /** The id of the account or project that an export gives it to. */
  owner?: string | undefined
}

export type Find = FoundConversation | FoundNote | ({ kind: 'skip' } & ImportSkip)

/** What the worker gives each time it is asked. */
export interface Batch {
  finds: Find[]
  format: ImportFormat | null
  progress: number
  isLast: boolean
}

export function skip(what: string, why: string): Find {
  return { kind: 'skip', what, why }
}

export function unreadable(what: string): Find {
  return skip(what, 'It is in no form that Croft knows.')
}
