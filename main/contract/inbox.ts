import { z } from 'zod'
import { contradiction } from './contradictions.ts'
import { failure } from './errors.ts'
import { ruling } from './findings.ts'
import { proposedEntry } from './governed.ts'
import { cursor, type Method, nothing, timestamp } from './method.ts'
import { vouching } from './people.ts'
import { subject, version } from './subjects.ts'

/**
 * `proposal`: an agent's change to a note that only people may change. `todo`: an external check.
 * `conflict`: two machines changed one note. `rewrite`: a remote's history was rewritten.
 * `escalation`: a reply or an action that the gate held back. It takes `allow` or `deny`.
 * `contradiction`: two statements that cannot both be true. Its `edit` takes the new one, reworded.
 */
const inboxKind = z.enum([
  'approval',
  'held_edit',
  'proposal',
  'todo',
  'conflict',
  'rewrite',
  'escalation',
  'contradiction',
])
export type InboxKind = z.infer<typeof inboxKind>

const inboxAnswer = z.enum([
  'allow',
  'deny',
  'accept',
  'discard',
  'supports',
  'refutes',
  'mine',
  'theirs',
  'both',
  'edit',
  'adopt',
  'merge',
  'keep_old',
  'take_new',
  'both_true',
  'false_alarm',
])
export type InboxAnswer = z.infer<typeof inboxAnswer>

const inboxItem = z.object({
  id: z.string(),
  kind: inboxKind,
  title: z.string(),
  /** Why a person is being asked. */
  reason: z.string(),
  /** The answers that it takes, the yes first. */
  answers: z.array(inboxAnswer),
  at: timestamp,
  /** The agent that asks. */
  agent: z.string().optional(),
  /** Its yes takes an adult, and it is in every adult's inbox too. */
  needsAdult: z.boolean().optional(),
  /** In an adult's inbox: the child or guest whose agent asks. */
  person: z.string().optional(),
  /** The program that asks with the agent's rights, by its own account. */
  via: z.string().optional(),
  conversationId: z.string().optional(),
  /** The note id or path in question, or the folder in which a command would run. */
  target: z.string().optional(),
  /** The whole shell line, or a tool server's tool with its arguments. */
  command: z.string().optional(),
  /** The run in question. */
  runId: z.string().optional(),
  /** For a to-do, whose title is the question: the claim that the answer bears on. */
  claim: z.object({ id: z.string(), text: z.string(), subject, version }).optional(),
  /** For a to-do: what the subject was given and what it gave, as text. */
  observed: z.object({ input: z.string(), output: z.string() }).optional(),
  /** The wider yeses that may go with `allow`. */
  grants: z.array(z.object({ id: z.string(), scope: z.string() })).optional(),
  diff: z.string().optional(),
  /** For a proposal of a fact, a decision, a rejected idea or a rule. */
  proposed: proposedEntry.optional(),
  /** For an escalation: the words that were held back, where no diff or command shows them. */
  text: z.string().optional(),
  /** For an escalation: what the gate found. */
  ruling: ruling.optional(),
  /** For a contradiction: both statements, with their sources. */
  contradiction: contradiction.optional(),
  /** For a conflict, from `inbox.read`: both whole texts. Null stands for no note. */
  texts: z.object({ mine: z.string().nullable(), theirs: z.string().nullable() }).optional(),
  /** Set where `inbox.list` shortened the diff; `inbox.read` has all of it. */
  diffShortened: z.boolean().optional(),
})
export type InboxItem = z.infer<typeof inboxItem>

export const inboxMethods = {
  'inbox.list': {
    summary: 'What waits for you, oldest first.',
    access: 'person',
    input: z.object({ limit: z.int().min(1).max(1000).default(1000), cursor }),
    output: z.object({
      items: z.array(inboxItem),
      total: z.int(),
      next: z.string().optional(),
      /** Why more may be waiting than is listed, such as a vault that could not be looked at. */
      unchecked: z.array(failure),
    }),
  },
  'inbox.read': {
    summary: "One item, with its whole diff and an approval's arguments.",
    access: 'person',
    input: z.object({ id: z.string() }),
    output: inboxItem.extend({ input: z.unknown().optional() }),
  },
  'inbox.answer': {
    summary: 'Answers an item. The first answer wins. A note with a denial reaches the agent.',
    access: 'person',
    input: z.object({
      id: z.string(),
      answer: inboxAnswer,
      note: z.string().max(4000).optional(),
      /** With `edit`: the note's whole text. */
      text: z.string().optional(),
      /** With `allow`: the id of one of the item's `grants`. */
      grant: z.string().optional(),
      /** For an item that `needsAdult`: one who types their passcode in this window. */
      adult: vouching.optional(),
    }),
    output: nothing,
  },
} as const satisfies Record<string, Method>
