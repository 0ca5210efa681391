import { z } from 'zod'
import { limits } from './limits.ts'

/**
 * Who may call a method: the household's owner, any adult, any person, a person's agent too, or
 * anyone but an agent, even before they have signed in.
 * Which objects a caller may see is decided by the feature that owns them.
 */
export type Access = 'owner' | 'adult' | 'person' | 'agent' | 'anyone'

export interface Method {
  summary: string
  access: Access
  input: z.ZodType
  output: z.ZodType
}

export const nothing = z.object({})

export const timestamp = z.iso.datetime()

/** The name of a person, an agent or a provider. */
export const displayName = z
  .string()
  .trim()
  .normalize('NFC')
  .min(1, 'must not be empty')
  .max(limits.nameCharacters, `must be at most ${limits.nameCharacters} characters`)
  .regex(/^[^\p{Cc}\u2028\u2029]*$/u, 'must be one line of ordinary text')

/** Opaque: pass back the `next` of the page before. */
export const cursor = z.string().nullish()
