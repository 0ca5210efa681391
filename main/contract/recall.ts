import { z } from 'zod'
import { failure } from './errors.ts'
import { type Method, nothing } from './method.ts'

export const searchMode = z.enum(['keyword', 'hybrid'])

export const searchInput = z.object({
  query: z.string(),
  vault: z.string().optional(),
  limit: z.int().min(1).max(1000).default(10),
  /** Without it, hybrid where there is an embedding model. */
  mode: searchMode.optional(),
  prefix: z.boolean().optional(),
  /** False leaves the reranking model out, which is quicker and a little less exact. */
  rerank: z.boolean().optional(),
})

/** What a search says about itself. */
export const searchReport = z.object({
  /** As really used. */
  mode: searchMode,
  reranked: z.boolean(),
  /** Why the search was narrower or less current than it could be, a sentence each. */
  notices: z.array(z.string()),
  /** Vaults that could not be searched. With no hit elsewhere, the call fails instead. */
  unavailable: z.array(z.object({ vault: z.string(), error: failure })),
})
export type SearchReport = z.infer<typeof searchReport>

export const searchFinding = z.object({
  snippet: z.string(),
  /** `meaning` where none of the query's words is in it. */
  matched: z.enum(['words', 'meaning', 'date']),
  /** Why this revision may not be the newest: its vault is behind its remote, or cannot reach it. */
  unvalidated: z.string().optional(),
})

const recallHit = searchFinding.extend({
  kind: z.enum(['note', 'conversation']),
  /** A `soul://` id, or a conversation's id. */
  id: z.string(),
  /** A note's revision, or how many of a conversation's messages were read. */
  revision: z.string(),
  /** A note's description, or a conversation's title. */
  title: z.string(),
  /** The vault of the note, or of the agent that the conversation was held with. */
  vault: z.string(),
  /** The whole of the best passage. */
  passage: z.string(),
  /** The day that the passage is dated, or else was written, as 2030-01-31. */
  day: z.string(),
  /** The message in which the passage begins. */
  messageId: z.string().optional(),
})
export type RecallHit = z.infer<typeof recallHit>

const indexStatus = z.object({
  /** Null where search is by keywords only. */
  embedder: z.string().nullable(),
  reranks: z.boolean(),
  notes: z.int(),
  conversations: z.int(),
  passages: z.int(),
  /** Notes and conversations that have yet to be read. */
  unread: z.int(),
  /** Passages that an embedding model has yet to read. */
  unembedded: z.int(),
  /** Notes read from a vault that was behind its remote, or could not reach it. */
  unvalidated: z.int(),
  isWorking: z.boolean(),
  problems: z.array(failure),
})
export type IndexStatus = z.infer<typeof indexStatus>

const leftOver = z.object({ id: z.string(), why: z.string() })
export type LeftOver = z.infer<typeof leftOver>

export const recallMethods = {
  'recall.search': {
    summary: 'Finds notes and past conversations, best first, each with its best passage.',
    access: 'agent',
    input: searchInput.extend({ in: z.enum(['notes', 'conversations', 'all']).default('all') }),
    output: searchReport.extend({ hits: z.array(recallHit) }),
  },
  'index.status': {
    summary: 'How much of what you can see is indexed, and what holds the rest up.',
    access: 'person',
    input: nothing,
    output: indexStatus,
  },
  'index.read': {
    summary: 'What the index holds of one note: the revision that was read, and by which models.',
    access: 'person',
    input: z.object({ id: z.string() }),
    output: z.object({
      /** Null until it has been read. */
      revision: z.string().nullable(),
      passages: z.int(),
      embeddedBy: z.array(z.string()),
      /** Why it is still due. */
      due: z.string().optional(),
    }),
  },
  'index.settle': {
    summary: 'Returns when indexing and embedding are idle, with up to 1,000 things still due.',
    access: 'agent',
    input: nothing,
    output: z.object({ left: z.array(leftOver) }),
  },
  'index.rebuild': {
    summary: 'Reads and embeds everything again. Search goes on meanwhile.',
    access: 'person',
    input: z.object({ vault: z.string().optional(), wait: z.boolean().optional() }),
    output: indexStatus,
  },
} as const satisfies Record<string, Method>
