import { z } from 'zod'
import { displayName, type Method, nothing } from './method.ts'

export const role = z.enum(['owner', 'adult', 'child', 'guest'])
export type Role = z.infer<typeof role>

export function isAdult(role: Role): boolean {
  return role === 'owner' || role === 'adult'
}

const homeStatus = z.object({
  version: z.string(),
  /** True until the owner has given their name. */
  needsSetUp: z.boolean(),
  person: z.object({ name: z.string(), role }),
  path: z.string(),
  /** A short fingerprint of this machine's public key. */
  machineBadge: z.string(),
})
export type HomeStatus = z.infer<typeof homeStatus>

const checkup = z.object({
  subject: z.string(),
  status: z.enum(['ok', 'warning', 'failed']),
  detail: z.string(),
  remedy: z.string().optional(),
  /** Set where `home.repair` is worth trying. */
  mayBeRepaired: z.boolean().optional(),
})
export type Checkup = z.infer<typeof checkup>

/** What a repair did, or with `failed` what stopped it. */
const repair = checkup.pick({ subject: true, detail: true, remedy: true }).extend({
  failed: z.boolean().optional(),
})
export type Repair = z.infer<typeof repair>

export const homeMethods = {
  'home.status': {
    summary: 'Who is calling, and whether first run is still to do.',
    access: 'person',
    input: nothing,
    output: homeStatus,
  },
  'home.setUp': {
    summary: 'Names the owner of a new home.',
    access: 'owner',
    input: z.object({ name: displayName }),
    output: homeStatus,
  },
  'home.check': {
    summary: 'Checks the database, keys, vaults, folders and models.',
    access: 'owner',
    input: nothing,
    output: z.object({ checks: z.array(checkup) }),
  },
  'home.repair': {
    summary:
      'Makes again what is damaged in the vaults and the indexes, and keeps the originals. `dropHistory` names a vault that may begin afresh from its notes, if its history stays damaged.',
    access: 'owner',
    input: z.object({ dropHistory: z.string().optional() }),
    output: z.object({ repairs: z.array(repair) }),
  },
  'keys.replace': {
    summary: "Gives an agent, or else this machine, a new key. The old key's commits still verify.",
    access: 'person',
    input: z.object({ agent: z.string().optional() }),
    output: z.object({ badge: z.string() }),
  },
} as const satisfies Record<string, Method>
