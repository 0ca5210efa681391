import { z } from 'zod'
import { type Method, nothing } from './method.ts'

export const clientId = z.enum(['claude-code', 'codex', 'gemini'])
export type ClientId = z.infer<typeof clientId>

const client = z.object({
  id: clientId,
  title: z.string(),
  installed: z.boolean(),
  /** The line that installs it. */
  install: z.string(),
})
export type Client = z.infer<typeof client>

export const outsideAgentMethods = {
  'clients.list': {
    summary: 'The outside agents that Croft can start, and which of them are installed.',
    access: 'person',
    input: nothing,
    output: z.object({ clients: z.array(client) }),
  },
} as const satisfies Record<string, Method>
