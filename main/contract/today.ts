import { z } from 'zod'
import { type Method, nothing, timestamp } from './method.ts'

/** Lines of a note as it stands at `revision`, counted from 1 in the whole file. */
const lines = z.object({
  id: z.string(),
  revision: z.string(),
  firstLine: z.int().min(1),
  lastLine: z.int().min(1),
})
export type NoteLines = z.infer<typeof lines>

const learning = lines.extend({
  text: z.string(),
  /** Set where `text` is only the beginning of those lines. */
  isShortened: z.boolean(),
  /** As history has it: "Fern", or "Fern (reflection)". */
  author: z.string(),
  at: timestamp,
  /** Where it was written, unless that is outside any conversation, or one that is deleted. */
  conversation: z
    .object({
      id: z.string(),
      title: z.string(),
      agent: z.string(),
      messageId: z.string().nullable(),
    })
    .optional(),
})
export type Learning = z.infer<typeof learning>

export function placeOf({ id, revision, firstLine, lastLine }: NoteLines): NoteLines {
  return { id, revision, firstLine, lastLine }
}

export const todayMethods = {
  'today.visit': {
    summary: 'Tells Croft that you are here, and you whether you are returning after a while.',
    access: 'person',
    input: nothing,
    output: z.object({ isReturning: z.boolean() }),
  },
  'today.learned': {
    summary:
      'What your agents wrote to memory in the last 14 days that still stands, newest first.',
    access: 'person',
    input: z.object({ limit: z.int().min(1).max(200).default(20) }),
    output: z.object({
      learned: z.array(learning),
      hasMore: z.boolean(),
      /** Why more may have been learned than is listed, such as a vault that cannot be read. */
      unread: z.array(z.string()),
    }),
  },
  'today.correct': {
    summary: 'Puts your words in the place of something learned.',
    access: 'person',
    input: lines.extend({ text: z.string().regex(/\S/, 'must not be empty') }),
    output: nothing,
  },
  'today.forget': {
    summary: 'Takes something learned out of its note, and keeps agents from learning it again.',
    access: 'person',
    input: lines,
    output: nothing,
  },
} as const satisfies Record<string, Method>
