import { z } from 'zod'
import { governedScope } from './governed.ts'
import { timestamp } from './method.ts'

export const contradictionLimits = { open: 100, forEachStatement: 3 } as const

/** One side of a contradiction, with where it comes from. */
const statement = z.object({
  text: z.string(),
  /** `fact` and `decision` are entries in force. The others are an agent's words. */
  kind: z.enum(['fact', 'decision', 'reply', 'note']),
  /** The person who approved it, or the agent that said it. */
  by: z.string().optional(),
  at: timestamp.optional(),
  /** Whom an entry binds. */
  scope: governedScope.optional(),
  /** The note that an entry is kept in, or that the agent was writing. */
  note: z.string().optional(),
  conversationId: z.string().optional(),
})
export type Statement = z.infer<typeof statement>

export const contradiction = z.object({ old: statement, new: statement })
export type Contradiction = z.infer<typeof contradiction>

/** Such as "Approved by Ada for Fern". */
export function describeOrigin({ kind, by, scope }: Statement): string {
  if (kind === 'reply') return `Said by ${by ?? 'an agent'}`
  if (kind === 'note') return `Written for a note by ${by ?? 'an agent'}`

  const approved = `${kind === 'fact' ? 'Approved' : 'Decided'}${by ? ` by ${by}` : ''}`
  if (!scope || scope.kind === 'household') return `${approved} for the whole household`
  return `${approved} for ${scope.kind === 'project' ? 'the project ' : ''}${scope.name}`
}
