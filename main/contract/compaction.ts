import { z } from 'zod'
import type { Method } from './method.ts'

export const strategies = [
  'microcompact',
  'cull',
  'sliding_window',
  'sliding_reflect',
  'summary',
] as const
const strategy = z.enum(strategies)
export type Strategy = z.infer<typeof strategy>

export const strategyWords: Record<Strategy, { title: string; summary: string }> = {
  microcompact: {
    title: 'Clear old results',
    summary: 'Keeps only the start of each file and shell result, apart from the newest five.',
  },
  cull: {
    title: 'Drop the small talk',
    summary: 'Leaves out old messages that are only "ok" or "thanks".',
  },
  sliding_window: {
    title: 'Keep the ends',
    summary: 'Keeps the opening and the last twenty messages.',
  },
  sliding_reflect: {
    title: 'Keep the ends, and what is open',
    summary:
      'The same, after a model has carried over the commitments, decisions and open threads.',
  },
  summary: {
    title: 'Summarise',
    summary: 'The same, with a model’s summary in place of the rest.',
  },
}

/** The agent is told at each of these. */
export const pressureWarnings = [0.8, 0.9, 0.95] as const

/** What is left out of prompts. Each number is a place in the conversation, counted from 1. */
const view = z.object({
  /** Only the opening message is kept from before this. */
  from: z.int(),
  clearedBefore: z.int(),
  culledBefore: z.int(),
  /** What a model wrote of the messages before `until`. */
  carried: z.object({ text: z.string(), until: z.int() }).optional(),
})
export type CompactedView = z.infer<typeof view>

/** The newest of these in a conversation is the one in force. It holds all that the earlier ones did. */
export const compactionBlock = z.object({
  type: z.literal('compaction'),
  /** One line for people. */
  text: z.string(),
  view,
  /** Where the one lies that an undo goes back to, 0 for none. Absent if there is nothing to undo. */
  previous: z.int().optional(),
})
export type CompactionBlock = z.infer<typeof compactionBlock>

const id = z.string()
/** Croft's estimates, of the conversation alone. */
const saving = z.object({ tokensBefore: z.int(), tokensAfter: z.int() })
export type Saving = z.infer<typeof saving>

export const compactionMethods = {
  'conversations.room': {
    summary:
      'How full a conversation is, and what each way of making room would leave. It asks no model.',
    access: 'person',
    input: z.object({ id }),
    output: z.object({
      /** The next prompt's tokens over the window, up to 1. Null where the window is unknown. */
      pressure: z.number().nullable(),
      window: z.int().nullable(),
      tokens: z.int(),
      /** With `asksModel`, the model's text is allowed for by a guess. */
      strategies: z.array(z.object({ strategy, tokensAfter: z.int(), asksModel: z.boolean() })),
      canUndo: z.boolean(),
    }),
  },
  'conversations.compact': {
    summary:
      'Makes room in the prompts of a conversation, which stays stored whole. Where nothing would be saved, nothing changes.',
    access: 'person',
    input: z.object({ id, strategy }),
    output: saving,
  },
  'conversations.undoCompaction': {
    summary: 'Takes back the newest compaction that is in force.',
    access: 'person',
    input: z.object({ id }),
    output: saving,
  },
} as const satisfies Record<string, Method>
