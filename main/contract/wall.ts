import { z } from 'zod'
import { type Method, nothing, timestamp } from './method.ts'

const wallState = z.object({
  /** True only if a canary file was shown to be out of reach. */
  stands: z.boolean(),
  /** What it is made of, or why there is none. */
  detail: z.string(),
  remedy: z.string().optional(),
  /** Why commands have no network, whatever an agent's settings say, if that is so. */
  networkFault: z.string().optional(),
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

const refusal = z.object({
  /** As host:port. */
  host: z.string(),
  reason: z.string(),
  count: z.int(),
  /** The last time. */
  at: timestamp,
})
export type Refusal = z.infer<typeof refusal>

export const wallMethods = {
  'wall.status': {
    summary: 'Whether the wall stands on this machine.',
    access: 'agent',
    input: nothing,
    output: wallState,
  },
  'wall.prove': {
    summary: 'Proves the wall again, as after installing bubblewrap.',
    access: 'person',
    input: nothing,
    output: wallState,
  },
  'wall.refusals': {
    summary: 'The last 20 hosts that the proxy refused an agent since Croft started, newest first.',
    access: 'person',
    input: z.object({ agent: z.string() }),
    output: z.object({ refusals: z.array(refusal) }),
  },
  'wall.enclose': {
    summary: "How to start a program inside an agent's wall, while this Croft runs. Runs nothing.",
    access: 'person',
    input: z.object({
      agent: z.string(),
      command: z.array(z.string()).min(1),
      onTerminal: z.boolean().optional(),
    }),
    output: launch,
  },
} as const satisfies Record<string, Method>
