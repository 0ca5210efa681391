import { z } from 'zod'
import { cursor, type Method } from './method.ts'
import { rule } from './rules.ts'

/** An `invariant` is what the screen calls a rule. */
export const entryKind = z.enum(['fact', 'decision', 'rejection', 'invariant'])
export type EntryKind = z.infer<typeof entryKind>

/** Whom an entry binds: one agent, every agent at work in a project, or the whole household's. */
export const governedScope = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('agent'), name: z.string() }),
  z.object({ kind: z.literal('project'), name: z.string() }),
  z.object({ kind: z.literal('household') }),
])
export type GovernedScope = z.infer<typeof governedScope>

/** An entry as a finding, a pack or a contradiction points to it. */
export const citedEntry = z.object({
  id: z.string(),
  kind: entryKind,
  /** The fact, the decision, the rejected idea, or the rule in words. */
  text: z.string(),
  /** The note that it is kept in. */
  note: z.string(),
  revision: z.string(),
})
export type CitedEntry = z.infer<typeof citedEntry>

export const entryLimits = { textCharacters: 10_000, openProposals: 20 } as const

const words = z
  .string()
  .trim()
  .max(entryLimits.textCharacters, `must be at most ${entryLimits.textCharacters} characters`)
export const entryText = words.min(1, 'must not be empty')

/** Where it was said. */
const entrySource = z.object({
  conversationId: z.string().max(100),
  messageId: z.string().max(100).optional(),
})
export type EntrySource = z.infer<typeof entrySource>

const entryStatus = z.enum(['in_force', 'superseded', 'retired'])

const governedEntry = citedEntry.extend({
  scope: governedScope,
  status: entryStatus,
  /** Why an idea was rejected, or a decision or a rule made. */
  reason: z.string().optional(),
  rule: rule.optional(),
  /** A household entry that binds guests' agents too. Guests may then be told it. */
  forGuests: z.boolean().optional(),
  /** A note that was written by hand may name nobody, and no time. */
  decidedBy: z.string().optional(),
  decidedAt: z.string().optional(),
  proposedBy: z.string().optional(),
  source: entrySource.optional(),
  /** The ids of its neighbours in the chain. */
  supersedes: z.string().optional(),
  supersededBy: z.string().optional(),
  endedBy: z.string().optional(),
  endedAt: z.string().optional(),
})
export type GovernedEntry = z.infer<typeof governedEntry>

/** What an agent asks a person to make binding, or to retire. */
export const proposedEntry = z.object({
  kind: entryKind,
  text: z.string(),
  reason: z.string().optional(),
  rule: rule.optional(),
  scope: governedScope,
  /** The text of the entry that it would take the place of. */
  replaces: z.string().optional(),
  /** It asks that the entry with this text be retired. */
  retires: z.boolean().optional(),
})
export type ProposedEntry = z.infer<typeof proposedEntry>

/** One of `agent` and `scope` is needed. With both, `scope` decides whom it binds. */
const placing = {
  agent: z.string().optional(),
  scope: governedScope.optional(),
  forGuests: z.boolean().optional(),
  source: entrySource.optional(),
}
const byId = z.object({ id: z.string() })
const elseProposed = "An agent's call is refused, and becomes a proposal."

export const governedMethods = {
  'facts.add': {
    summary: `Approves a fact, in force at once. ${elseProposed}`,
    access: 'agent',
    input: z.object({ ...placing, text: entryText }),
    output: byId,
  },
  'facts.retire': {
    summary: `Takes an entry of any kind out of force, and keeps its text. ${elseProposed}`,
    access: 'agent',
    input: byId,
    output: byId,
  },
  'decisions.add': {
    summary: `Records a decision, in force at once. ${elseProposed}`,
    access: 'agent',
    input: z.object({ ...placing, text: entryText, reason: words.optional() }),
    output: byId,
  },
  'rejections.add': {
    summary: `Rejects an idea, in force at once. ${elseProposed}`,
    access: 'agent',
    input: z.object({ ...placing, idea: entryText, reason: words.optional() }),
    output: byId,
  },
  'invariants.add': {
    summary: `Makes a rule, in force at once. Without \`rule\`, a model judges its text. ${elseProposed}`,
    access: 'agent',
    input: z.object({
      ...placing,
      text: entryText,
      reason: words.optional(),
      rule: rule.optional(),
    }),
    output: byId,
  },
  'governed.revise': {
    summary: `Supersedes an entry with a new one. What is left out stays as it was. ${elseProposed}`,
    access: 'agent',
    input: byId.extend({
      text: entryText.optional(),
      reason: words.optional(),
      rule: rule.optional(),
      forGuests: z.boolean().optional(),
    }),
    output: byId,
  },
  'governed.list': {
    summary: 'Facts, decisions, rejected ideas and rules, the newest first.',
    access: 'person',
    input: z.object({
      kind: entryKind.optional(),
      scope: governedScope.optional(),
      /** `ended`: retired or superseded. */
      status: z.enum(['in_force', 'ended', 'all']).default('in_force'),
      /** Words that its text or its reason must all hold. */
      query: z.string().max(200).optional(),
      limit: z.int().min(1).max(1000).default(100),
      cursor,
    }),
    output: z.object({
      entries: z.array(governedEntry),
      total: z.int(),
      next: z.string().optional(),
      /** The first hundred notes under governed/ that are no entries, and so bind nobody. */
      malformed: z.array(z.object({ note: z.string(), problem: z.string() })),
    }),
  },
  'governed.read': {
    summary: 'One entry, and the chain that it is part of, the newest first.',
    access: 'person',
    input: byId,
    output: z.object({ entry: governedEntry, chain: z.array(governedEntry) }),
  },
} as const satisfies Record<string, Method>
