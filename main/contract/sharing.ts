import { z } from 'zod'
import { standing } from './agents.ts'
import { displayName, type Method, nothing, timestamp } from './method.ts'
import { reachLevel } from './notes.ts'

const id = z.string()
const kind = z.enum(['note', 'conversation'])

/** What to share: a note's or a conversation's id. */
const source = z.object({ kind, id })
export type ShareSource = z.infer<typeof source>

/** All that a receiver gets. */
const copy = z.object({ kind, title: z.string(), text: z.string() })
export type SharedCopy = z.infer<typeof copy>

/** From a preview. If the copy would now be another, nothing is shared. */
const expectedFingerprint = z.string().optional()

const share = z.object({
  id,
  kind,
  title: z.string(),
  from: z.string(),
  /** Only the sender is told who else has it. */
  to: z.array(z.string()).optional(),
  at: timestamp,
})
export type Share = z.infer<typeof share>

const reach = z.object({
  person: z.string(),
  /** Null: the person themselves. */
  agent: z.string().nullable(),
  standing: standing.nullable(),
  level: reachLevel,
  reason: z.string(),
  /** Whether the viewer can grant this vault to that steward, or take it back. */
  grantable: z.boolean(),
})
export type AccessEntry = z.infer<typeof reach>

const vaultAccess = z.object({
  name: z.string(),
  /** Null for the shared vault. */
  agent: z.string().nullable(),
  entries: z.array(reach),
})
export type VaultAccess = z.infer<typeof vaultAccess>

const grant = z.object({
  vault: z.string(),
  steward: z.string(),
  /** The steward's person. Without it, the steward is one of your own. */
  person: z.string().optional(),
})

const householdAgent = z.object({ name: z.string(), note: z.string(), forGuests: z.boolean() })

export const sharingMethods = {
  'shares.preview': {
    summary: 'Exactly what sharing a note or a conversation would give away. Shares nothing.',
    access: 'person',
    input: source,
    output: copy.extend({ fingerprint: z.string() }),
  },
  'shares.create': {
    summary: 'Gives people a copy of a note or a conversation. "everyone" leaves out guests.',
    access: 'person',
    input: source.extend({
      to: z.union([z.literal('everyone'), z.array(z.string()).min(1, 'must name someone').max(50)]),
      expectedFingerprint,
    }),
    output: share,
  },
  'shares.copyToHousehold': {
    summary: 'Copies a note into the shared vault, under your name. It replaces nothing.',
    access: 'person',
    input: z.object({ id, path: z.string().optional(), expectedFingerprint }),
    output: z.object({ id }),
  },
  'shares.list': {
    summary: 'What was shared with you, and what you shared, newest first.',
    access: 'person',
    input: nothing,
    output: z.object({ received: z.array(share), sent: z.array(share) }),
  },
  'shares.read': {
    summary: 'A share that you sent or received, with its text.',
    access: 'person',
    input: z.object({ id }),
    output: share.extend({ text: z.string() }),
  },
  'shares.save': {
    summary: "Saves a share as a note in your agent's vault. No agent sees a share otherwise.",
    access: 'person',
    input: z.object({ id, agent: z.string() }),
    output: z.object({ id }),
  },
  'shares.dismiss': {
    summary: 'Takes a share that you received off your list. The sender is not told.',
    access: 'person',
    input: z.object({ id }),
    output: nothing,
  },
  'shares.revoke': {
    summary: 'Takes back a share that you sent. What a receiver saved stays theirs.',
    access: 'person',
    input: z.object({ id }),
    output: nothing,
  },
  'access.read': {
    summary: 'Who can read and write each vault that you reach, and why.',
    access: 'person',
    input: nothing,
    output: z.object({ vaults: z.array(vaultAccess) }),
  },
  'access.grant': {
    summary: "Lets a steward read one of your vaults. Only an adult grants to another adult's.",
    access: 'person',
    input: grant,
    output: nothing,
  },
  'access.revoke': {
    summary: "Ends a steward's reading of one of your vaults.",
    access: 'person',
    input: grant,
    output: nothing,
  },
  'householdAgents.create': {
    summary: 'Makes an agent that everyone talks to, each with a memory of their own.',
    access: 'adult',
    input: z.object({
      name: displayName,
      preset: z.string().optional(),
      forGuests: z.boolean().default(false),
    }),
    /** `agent` is its name among your own agents. */
    output: householdAgent.extend({ agent: z.string() }),
  },
  'householdAgents.update': {
    summary: 'Offers a household agent to guests, or stops offering it.',
    access: 'adult',
    input: z.object({ name: z.string(), forGuests: z.boolean() }),
    output: householdAgent,
  },
  'householdAgents.retire': {
    summary: "Ends a household agent. Each person's becomes a private agent, with all that it has.",
    access: 'adult',
    input: z.object({ name: z.string() }),
    output: nothing,
  },
} as const satisfies Record<string, Method>
