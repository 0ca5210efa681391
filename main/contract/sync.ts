import { z } from 'zod'
import { failure } from './errors.ts'
import { type Method, nothing, timestamp } from './method.ts'

const vault = z.string()
const refusal = z.object({ path: z.string(), why: z.string() })

/** `erased`: the remote still holds a note that was erased here. `rewritten`: its history changed. */
const syncPause = z.enum(['erased', 'rewritten'])
export type SyncPause = z.infer<typeof syncPause>

const syncLink = z.object({
  /** Never holds a password. */
  url: z.string(),
  username: z.string().nullable(),
  hasToken: z.boolean(),
  /** This home pushes to `instance/<label>`. */
  label: z.string(),
  automatic: z.boolean(),
  syncing: z.boolean(),
  paused: syncPause.nullable(),
  syncedAt: timestamp.nullable(),
  /** Why the last try failed. */
  failure: failure.nullable(),
  unvalidated: z.string().nullable(),
  conflicts: z.int(),
  /** The labels of the other machines. */
  machines: z.array(z.string()),
  /** What their trees hold that cannot be a note; the first hundred of each. */
  refused: z.array(refusal),
})
export type SyncLink = z.infer<typeof syncLink>

const syncOutcome = z.object({
  /** Notes that were changed here. */
  received: z.int(),
  sent: z.boolean(),
  conflicts: z.int(),
  refused: z.array(refusal),
  unvalidated: z.string().optional(),
})
export type SyncOutcome = z.infer<typeof syncOutcome>

export const syncMethods = {
  'vaults.sync': {
    summary: "Merges the other machines' changes from a vault's remote, and pushes this one's.",
    access: 'agent',
    input: z.object({ vault }),
    output: syncOutcome,
  },
  'sync.status': {
    summary: "A vault's remote and how its sync stands; null if it has none.",
    access: 'adult',
    input: z.object({ vault }),
    output: z.object({ link: syncLink.nullable() }),
  },
  'sync.link': {
    summary:
      'Links a vault to an http(s), ssh or folder remote that answers. Its notes and their history will leave this computer.',
    access: 'adult',
    input: z.object({
      vault,
      url: z.string().max(2000),
      username: z.string().max(200).optional(),
      token: z.string().max(4000).optional(),
      label: z
        .string()
        .regex(/^[a-z0-9][a-z0-9-]{0,39}$/, 'must be up to 40 small letters, digits and dashes')
        .optional(),
      automatic: z.boolean().default(true),
    }),
    output: syncLink,
  },
  'sync.update': {
    summary: 'With `automatic`, a vault syncs soon after each write and every few minutes.',
    access: 'adult',
    input: z.object({ vault, automatic: z.boolean() }),
    output: syncLink,
  },
  'sync.stop': {
    summary: 'Breaks off the sync that is under way.',
    access: 'adult',
    input: z.object({ vault }),
    output: nothing,
  },
  'sync.unlink': {
    summary: 'Stops syncing and deletes the token. The remote keeps what it has.',
    access: 'adult',
    input: z.object({ vault }),
    output: nothing,
  },
  'sync.replace': {
    summary:
      "Ends a pause by force-pushing this history and deleting the other machines' branches.",
    access: 'adult',
    input: z.object({ vault }),
    output: z.object({ deleted: z.array(z.string()) }),
  },
  'sync.adopt': {
    summary:
      "Takes the remote's rewritten history in place of this one, keeping changes that were never synced.",
    access: 'adult',
    input: z.object({ vault }),
    output: z.object({
      /** Erased notes that had been changed here. Their text is in the home's `discarded` folder. */
      setAside: z.array(z.string()),
    }),
  },
  'sync.rejoin': {
    summary: 'Ends a pause over a rewritten branch by merging it, so that nothing is dropped.',
    access: 'adult',
    input: z.object({ vault }),
    output: syncOutcome,
  },
} as const satisfies Record<string, Method>
