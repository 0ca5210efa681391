import { z } from 'zod'
import { type Method, timestamp } from './method.ts'

const task = z.object({
  id: z.string(),
  agent: z.string(),
  command: z.string(),
  /** `interrupted`: Croft crashed while it ran, and its outcome is unknown. */
  state: z.enum(['running', 'ended', 'stopped', 'interrupted']),
  /** How it came to its end, as a sentence. */
  ending: z.string().optional(),
  /** Only for one that has ended by itself. */
  exitStatus: z.int().optional(),
  startedAt: timestamp,
})
export type Task = z.infer<typeof task>

export const taskMethods = {
  'tasks.list': {
    summary: "Your agents' background commands, newest first.",
    access: 'person',
    input: z.object({ agent: z.string().optional() }),
    output: z.object({ tasks: z.array(task) }),
  },
  'tasks.read': {
    summary: 'One of them, with the start and the end of what it has printed.',
    access: 'person',
    input: z.object({ id: z.string() }),
    output: task.extend({ output: z.string().nullable() }),
  },
  'tasks.stop': {
    summary: 'Ends a background command, and all that it started.',
    access: 'person',
    input: z.object({ id: z.string() }),
    output: task,
  },
} as const satisfies Record<string, Method>
