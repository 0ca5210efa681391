import { z } from 'zod'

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
