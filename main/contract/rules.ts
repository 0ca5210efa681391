import { z } from 'zod'

/** What an invariant demands. */
export const rule = z.discriminatedUnion('on', [
  /** The entry's own text, judged by a model. */
  z.object({ on: z.literal('words') }),
])
export type Rule = z.infer<typeof rule>
