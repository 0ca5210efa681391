import { z } from 'zod'
import { type Method, nothing, timestamp } from './method.ts'

const grant = z.object({
  id: z.string(),
  agent: z.string(),
  /** What it allows, in the words that the person agreed to. */
  scope: z.string(),
  /** Set where it holds in one conversation only. */
  conversationId: z.string().optional(),
  at: timestamp,
})
export type Grant = z.infer<typeof grant>

export const grantMethods = {
  'grants.list': {
    summary: 'What you have let your agents do without asking again, newest first.',
    access: 'person',
    input: z.object({ agent: z.string().optional() }),
    output: z.object({ grants: z.array(grant) }),
  },
  'grants.revoke': {
    summary: 'Takes a grant back. The next such action asks again.',
    access: 'person',
    input: z.object({ id: z.string() }),
    output: nothing,
  },
} as const satisfies Record<string, Method>
