import { z } from 'zod'
import { type Method, nothing } from './method.ts'

const wallState = z.object({
  /** True only if a canary file was shown to be out of reach. */
  stands: z.boolean(),
  /** What it is made of, or why there is none. */
  detail: z.string(),
  remedy: z.string().optional(),
})
export type WallState = z.infer<typeof wallState>

/** A process that is ready to be started: nothing is to be added to its environment. */
export const launch = z.object({
  file: z.string(),
  args: z.array(z.string()),
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
})
export type Launch = z.infer<typeof launch>

export const wallMethods = {
  'wall.status': {
    summary: 'Whether the wall stands on this machine.',
    access: 'agent',
    input: nothing,
    output: wallState,
  },
} as const satisfies Record<string, Method>
