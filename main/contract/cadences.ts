import { z } from 'zod'
import { failure } from './errors.ts'
import { change } from './messages.ts'
import { cursor, type Method, nothing, timestamp } from './method.ts'
import { describeDollars } from './wording.ts'

export const cadenceNames = ['subconscious', 'reflection', 'archivist'] as const
const cadence = z.enum(cadenceNames)
export type Cadence = z.infer<typeof cadence>

export const cadenceWords: Record<Cadence, { title: string; summary: string }> = {
  subconscious: {
    title: 'Subconscious',
    summary: 'After a reply, checks what was promised and saves what is worth keeping.',
  },
  reflection: {
    title: 'Reflection',
    summary: 'Every 25 turns, reads the last 60 messages and updates memory.',
  },
  archivist: {
    title: 'Archivist',
    summary: 'Every 100 turns, presses the journal’s news into a dated synthesis.',
  },
}

const pass = z.object({
  id: z.int(),
  cadence,
  at: timestamp,
  /** `quiet`: it ran and changed nothing. `waiting`: the gate holds something for you in the inbox. */
  state: z.enum(['running', 'waiting', 'changed', 'quiet', 'failed', 'stopped']),
  /** Its own last words. */
  summary: z.string().optional(),
  failure: failure.optional(),
  /** What it brought to your notice. */
  surfaced: z.string().optional(),
  changes: z.array(z.object({ summary: z.string(), change })),
  /** The calls that failed or were refused. */
  troubles: z.array(z.string()),
  /** In US dollars. Null where the price is unknown. */
  cost: z.number().nullable(),
})
export type CadencePass = z.infer<typeof pass>

const agent = z.string()

export const cadenceMethods = {
  'cadences.status': {
    summary: "Whether an agent's cadences are on, what is due, and what they are likely to cost.",
    access: 'person',
    input: z.object({ agent }),
    output: z.object({
      isOn: z.boolean(),
      /** Its background model, or else its own. */
      model: z.string().nullable(),
      isFree: z.boolean(),
      /** For a hundred replies. An estimate, from the size of its prompt. Null without a model. */
      likely: z
        .object({ requests: z.int(), tokens: z.int(), cost: z.number().nullable() })
        .nullable(),
      turnsUntil: z.object({ reflection: z.int(), archivist: z.int() }),
      due: z.array(cadence),
      /** Why what is due has not begun, where that is more than a moment's wait. */
      waits: z.string().nullable(),
    }),
  },
  'cadences.feed': {
    summary: "The passes of an agent's cadences, newest first, with what each changed.",
    access: 'person',
    input: z.object({ agent, limit: z.int().min(1).max(100).default(20), cursor }),
    output: z.object({ passes: z.array(pass), next: z.string().optional() }),
  },
  'cadences.run': {
    summary: 'Runs one pass now, whether or not cadences are on. `wait` awaits its end.',
    access: 'person',
    input: z.object({ agent, cadence, wait: z.boolean().optional() }),
    output: pass,
  },
  'cadences.stop': {
    summary: 'Stops a pass. What it has saved stays.',
    access: 'person',
    input: z.object({ id: z.int() }),
    output: nothing,
  },
} as const satisfies Record<string, Method>

type Status = z.infer<(typeof cadenceMethods)['cadences.status']['output']>

export function describeLikelyCost({ model, isFree, likely }: Status): string {
  if (model === null || !likely) return 'There is no model for them to use.'
  if (isFree) return `They use "${model}", which costs nothing.`

  const tokens = `${(Math.round(likely.tokens / 10_000) * 10_000).toLocaleString('en')} tokens`
  const cost =
    likely.cost === null
      ? `${tokens}, at a price that Croft does not know`
      : `${describeDollars(likely.cost)} (${tokens})`
  return `They use "${model}". For a hundred replies, expect roughly ${cost}.`
}
