import { z } from 'zod'
import { cursor, type Method, nothing, timestamp } from './method.ts'
import { vouching } from './people.ts'

const exportSummary = z.object({
  files: z.int(),
  /** The first of them. The archive lists them all. */
  leftOut: z.array(z.object({ what: z.string(), why: z.string() })),
  leftOutCount: z.int(),
})
export type ExportSummary = z.infer<typeof exportSummary>

const visit = z.object({
  name: z.string(),
  beganAt: timestamp,
  /** `by` is null once that adult has left the household. */
  kept: z.object({ at: timestamp, by: z.string().nullable() }).nullable(),
})
export type Visit = z.infer<typeof visit>

/** A guest who leaves it out means themselves. */
const guestName = z.string().optional()

export const leavingMethods = {
  'people.export': {
    summary: 'Everything of yours as a .tar.gz, in pieces. Pass `next` back until there is none.',
    access: 'person',
    input: z.object({ cursor }),
    output: z.object({
      fileName: z.string(),
      /** In base64. */
      data: z.string(),
      next: z.string().optional(),
      /** It comes with the last piece. */
      summary: exportSummary.optional(),
    }),
  },
  'people.remove': {
    summary:
      'Removes a person and erases their things. The owner removes anyone else; other adults, guests and themselves.',
    access: 'adult',
    input: z.object({ name: z.string() }),
    output: nothing,
  },
  'visits.list': {
    summary: 'The guests who have things here. An adult sees them all, and a guest their own.',
    access: 'person',
    input: nothing,
    output: z.object({ visits: z.array(visit) }),
  },
  'visits.keep': {
    summary: "Keeps what a guest makes until it is erased. A guest needs an adult's passcode.",
    access: 'person',
    input: z.object({ name: guestName, adult: vouching.optional() }),
    output: visit,
  },
  'visits.erase': {
    summary: 'Erases what a guest made, kept or not, and signs them out. They can come again.',
    access: 'person',
    input: z.object({ name: guestName }),
    output: nothing,
  },
} as const satisfies Record<string, Method>
