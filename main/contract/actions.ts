import { z } from 'zod'
import { failure } from './errors.ts'
import { ruling } from './findings.ts'
import { imageBlock } from './messages.ts'
import { cursor, type Method, nothing, timestamp } from './method.ts'

const actionState = z.enum(['waiting', 'running', 'ok', 'failed', 'refused', 'interrupted'])

const actionEntry = z.object({
  id: z.string(),
  agent: z.string(),
  /** The way that it came: an MCP client's name, a hook, or the agent's token. */
  via: z.string(),
  summary: z.string(),
  state: actionState,
  error: failure.optional(),
  /** What the gate said, unless it simply passed. */
  ruling: ruling.optional(),
  at: timestamp,
})
export type ActionEntry = z.infer<typeof actionEntry>

const toolListing = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
})

export const actionMethods = {
  'actions.list': {
    summary: "What was done with an agent's rights outside its conversations, newest first.",
    access: 'person',
    input: z.object({ agent: z.string(), limit: z.int().min(1).max(500).default(50), cursor }),
    output: z.object({ actions: z.array(actionEntry), next: z.string().optional() }),
  },
  'tools.list': {
    summary: 'The tools that the calling agent is offered over MCP.',
    access: 'agent',
    input: nothing,
    output: z.object({ tools: z.array(toolListing) }),
  },
  'tools.call': {
    summary: 'Calls one of those tools. If it needs a yes that does not come soon, it is waiting.',
    access: 'agent',
    input: z.object({
      name: z.string(),
      input: z.unknown().default({}),
      /** The caller's own name for itself. It is shown, and grants nothing. */
      client: z.string().max(200).optional(),
      waitSeconds: z.number().min(0).max(600).default(20),
    }),
    output: z.object({
      state: actionState.exclude(['running']),
      /** What a model is to be told, whatever the state. */
      text: z.string(),
      images: z.array(imageBlock).optional(),
      error: failure.optional(),
      inboxId: z.string().optional(),
    }),
  },
} as const satisfies Record<string, Method>
