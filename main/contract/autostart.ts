import { z } from 'zod'
import { type Method, nothing } from './method.ts'

const autostart = z.object({
  on: z.boolean(),
  /** Why it cannot be switched on here, if it cannot. */
  cannot: z.string().nullable(),
  /** Why the system will not start Croft although it has been asked to. */
  fault: z.string().nullable(),
})
export type Autostart = z.infer<typeof autostart>

export const autostartMethods = {
  'autostart.read': {
    summary: 'Whether Croft starts, hidden, when you log in to this computer.',
    access: 'owner',
    input: nothing,
    output: autostart,
  },
  'autostart.set': {
    summary: 'Switches the start at login on or off. Where it cannot work, `on` is `unsupported`.',
    access: 'owner',
    input: z.object({ on: z.boolean() }),
    output: autostart,
  },
} as const satisfies Record<string, Method>
