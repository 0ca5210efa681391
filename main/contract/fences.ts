import { z } from 'zod'
import type { Method } from './method.ts'

export const fenceMethods = {
  'fences.checkCommand': {
    summary: 'What the shell fence makes of a line. It runs nothing.',
    access: 'agent',
    input: z.object({ agent: z.string(), command: z.string(), cwd: z.string().nullish() }),
    output: z.object({
      verdict: z.enum(['allow', 'refuse', 'unsure']),
      code: z.string().optional(),
      reason: z.string().optional(),
    }),
  },
} as const satisfies Record<string, Method>
