import { z } from 'zod'
import { cursor, type Method, nothing, timestamp } from './method.ts'
import { searchFinding, searchInput, searchReport } from './recall.ts'

/** `soul://vault/path.md`. The path is plain text: nothing in it is percent-encoded. */
const id = z.string()
/** A git blob id. */
const revision = z.string()
const vault = z.string()
/** Why a read may be out of date: its vault is behind, or cannot reach its remote. */
const unvalidated = z.string().optional()

export const sharedVault = 'shared'
/** A guest agent's vault is named `guest-souls/<slug>`. No other name has a slash. */
export const guestVaults = 'guest-souls'

export const reachLevel = z.enum(['none', 'read', 'write'])
export type ReachLevel = z.infer<typeof reachLevel>

const noteSummary = z.object({ id, revision, description: z.string() })
export type NoteSummary = z.infer<typeof noteSummary>

const note = noteSummary.extend({
  /** The whole file, frontmatter included. */
  text: z.string(),
  tags: z.array(z.string()),
  /** Whether agents are kept from changing it. */
  readOnly: z.boolean(),
  /** Set when the frontmatter cannot be read; names the line. */
  problem: z.string().optional(),
  /** The inbox item of an outside edit that is being held. The text is the last accepted one. */
  heldEdit: z.string().optional(),
  unvalidated,
})
export type Note = z.infer<typeof note>

const written = z.object({
  id,
  revision,
  /** Null when the note is new. */
  previousRevision: revision.nullable(),
  warnings: z.array(z.string()),
})
export type Written = z.infer<typeof written>

const historyEntry = z.object({
  id,
  /** Null where the note was deleted or moved away. */
  revision: revision.nullable(),
  previousRevision: revision.nullable(),
  author: z.string(),
  at: timestamp,
  commit: z.string(),
  summary: z.string(),
})
export type HistoryEntry = z.infer<typeof historyEntry>

const searchHit = noteSummary.extend(searchFinding.shape)

const vaultSummary = z.object({
  name: vault,
  kind: z.enum(['agent', 'shared']),
  agent: z.string().nullable(),
  trustEditor: z.boolean(),
})
export type VaultSummary = z.infer<typeof vaultSummary>

const vaultStatus = vaultSummary.extend({
  head: z.string(),
  notes: z.int(),
  heldEdits: z.int(),
  unvalidated,
})
export type VaultStatus = z.infer<typeof vaultStatus>

const audit = z.object({
  commits: z.int(),
  /** Commits whose signature is good and comes from their author's key. */
  verified: z.int(),
  /** Times that commits made outside Croft were found and held. */
  outsideCommits: z.int(),
  /** The keys of other machines that signed merged commits, to compare with their badges there. */
  otherKeys: z.array(
    z.object({ badge: z.string(), authors: z.array(z.string()), commits: z.int() }),
  ),
  problems: z.array(z.object({ commit: z.string(), problem: z.string() })),
})
export type Audit = z.infer<typeof audit>

export const noteMethods = {
  'notes.read': {
    summary: 'A note as last accepted, or at a revision from its history.',
    access: 'agent',
    input: z.object({ id, revision: revision.optional() }),
    output: note,
  },
  'notes.list': {
    summary:
      'The notes of a vault or folder, by path. `shallow` names subfolders instead of entering them.',
    access: 'agent',
    input: z.object({
      vault,
      folder: z.string().optional(),
      shallow: z.boolean().optional(),
      limit: z.int().min(1).max(1000).default(1000),
      cursor,
    }),
    output: z.object({
      notes: z.array(noteSummary),
      /** Paths from the vault's root. Empty unless `shallow`. */
      folders: z.array(z.string()),
      unvalidated,
      next: z.string().optional(),
    }),
  },
  'notes.search': {
    summary:
      'Finds notes by their words, meaning and dates, best first. `prefix` lets the last word be unfinished.',
    access: 'agent',
    input: searchInput,
    output: searchReport.extend({ hits: z.array(searchHit) }),
  },
  'notes.write': {
    summary: 'Replaces a note if it is still at `expectedRevision`; null creates it.',
    access: 'agent',
    input: z.object({
      id,
      text: z.string(),
      expectedRevision: revision.nullable().default(null),
      description: z.string().max(1000).optional(),
    }),
    output: written,
  },
  'notes.append': {
    summary: 'Adds text on a new line at the end of a note, creating it if need be.',
    access: 'agent',
    input: z.object({ id, text: z.string() }),
    output: written,
  },
  'notes.delete': {
    summary:
      'Deletes a note. Its history stays. With `forget`, the default for a person, agents may not learn it again.',
    access: 'agent',
    input: z.object({ id, expectedRevision: revision, forget: z.boolean().optional() }),
    output: z.object({ id, previousRevision: revision }),
  },
  'notes.move': {
    summary: 'Gives a note a new id in the same vault, in one commit.',
    access: 'agent',
    input: z.object({ id, to: id, expectedRevision: revision }),
    output: written,
  },
  'notes.restore': {
    summary: 'Brings back an earlier revision as a new commit. Expect null for a deleted note.',
    access: 'agent',
    input: z.object({ id, revision, expectedRevision: revision.nullable().default(null) }),
    output: written,
  },
  'notes.compact': {
    summary:
      "Condenses a note in one commit, keeping its frontmatter. Without `text`, its agent's model writes it.",
    access: 'agent',
    input: z.object({ id, expectedRevision: revision, text: z.string().optional() }),
    output: written,
  },
  'notes.history': {
    summary: "A note's revisions, newest first, followed across moves.",
    access: 'agent',
    input: z.object({ id, limit: z.int().min(1).optional() }),
    output: z.object({ entries: z.array(historyEntry) }),
  },
  'notes.diff': {
    summary: 'A unified diff between two revisions of a note; null stands for no note.',
    access: 'person',
    input: z.object({ id, from: revision.nullable(), to: revision.nullable() }),
    output: z.object({ diff: z.string() }),
  },
  'vaults.list': {
    summary: 'The vaults that you can see.',
    access: 'agent',
    input: nothing,
    output: z.object({ vaults: z.array(vaultSummary) }),
  },
  'vaults.status': {
    summary: "A vault's head, size and held edits.",
    access: 'agent',
    input: z.object({ vault }),
    output: vaultStatus,
  },
  'vaults.audit': {
    summary: 'Verifies the signature of every commit, and that every note can be read.',
    access: 'agent',
    input: z.object({ vault }),
    output: audit,
  },
  'vaults.activity': {
    summary: 'The latest changes in a vault, deletions included, newest first.',
    access: 'person',
    input: z.object({ vault, limit: z.int().min(1).max(1000).default(50), cursor }),
    output: z.object({ entries: z.array(historyEntry), next: z.string().optional() }),
  },
  'vaults.update': {
    summary: 'With `trustEditor`, outside edits are accepted at once under your name.',
    access: 'person',
    input: z.object({ vault, trustEditor: z.boolean() }),
    output: vaultSummary,
  },
  'vaults.reindex': {
    summary: "Rebuilds a vault's list, search and history indexes from git.",
    access: 'person',
    input: z.object({ vault }),
    output: vaultStatus,
  },
  'vaults.footprint': {
    summary: 'Where every vault’s git working tree is, for backups. It opens none of them.',
    access: 'owner',
    input: nothing,
    output: z.object({ vaults: z.array(z.object({ name: vault, path: z.string() })) }),
  },
} as const satisfies Record<string, Method>
