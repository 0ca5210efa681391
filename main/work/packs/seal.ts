import { z } from 'zod'
import { newId, sha256 } from '../../base/ids.ts'
import { isObject } from '../../base/json.ts'
import { badgeOf, claimedKeyOf, isSignedBy, type Signer } from '../../base/signatures.ts'
import { CroftError, packKind, packLimits, type PackPart, packPart } from '../../contract/index.ts'

// A signature covers the heading, and the heading holds a hash of each part. So a part can be
// erased with its note or conversation, and the rest still verifies.

export const heading = z.strictObject({
  id: z.string().max(200),
  kind: packKind,
  title: z.string().max(200),
  /** The id of the person who made it. */
  maker: z.string().max(200),
  agent: z.string().max(200),
  madeAt: z.iso.datetime(),
  budget: z.int().max(packLimits.mostTokens),
  tokens: z.int(),
  /** Fingerprints of the approved entries that did not fit, which are therefore not news later. */
  passedOver: z.array(z.string()),
  hashes: z.array(z.string()),
})
export type Heading = z.infer<typeof heading>

/** The salt keeps an erased part from being guessed by its hash. */
export const saltedPart = z.strictObject({ ...packPart.shape, salt: z.string() })
type SaltedPart = z.infer<typeof saltedPart>

export interface Sealed {
  heading: Heading
  signature: string
  /** Null where one has been erased. */
  parts: (SaltedPart | null)[]
}

export function seal(about: Omit<Heading, 'hashes'>, parts: PackPart[], signer: Signer): Sealed {
  const salted = parts.map((part) => ({ ...part, salt: newId() }))
  const signed = { ...about, hashes: salted.map(hashOf) }
  return { heading: signed, signature: signer.sign(signedForm(signed)), parts: salted }
}

/** Gives the key that signed it, or fails. Whose key that is, is for the caller to judge. */
export function verify({ heading, signature, parts }: Sealed): { key: string; badge: string } {
  const key = claimedKeyOf(signature)
  if (key === undefined || !isSignedBy(key, signedForm(heading), signature))
    throw damaged('its signature does not match')

  if (parts.length !== heading.hashes.length) throw damaged('parts were added or taken out')
  const altered = parts.findIndex((part, at) => part && hashOf(part) !== heading.hashes[at])
  if (altered >= 0) throw damaged(`its part ${altered + 1} was altered`)
  return { key, badge: badgeOf(key) }
}

export function damaged(how: string, cause?: unknown): CroftError {
  return new CroftError('pack_damaged', `This pack is not as it was signed: ${how}.`, {
    remedy: 'Make it again, or use a copy that nobody has edited.',
    cause,
  })
}

/** The first line keeps a pack from passing for a commit, which the same key signs. */
function signedForm(signed: Heading): Buffer {
  return Buffer.from(`croft pack 1\n${canonical(signed)}`)
}

function hashOf(part: SaltedPart): string {
  return sha256(canonical(part))
}

/** The same text however an editor has indented or ordered the JSON. */
function canonical(value: object): string {
  return JSON.stringify(value, (_key, each: unknown) =>
    isObject(each)
      ? Object.fromEntries(Object.entries(each).sort(([one], [other]) => (one < other ? -1 : 1)))
      : each,
  )
}
