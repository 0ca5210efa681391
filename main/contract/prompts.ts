import { z } from 'zod'
import { type Method, nothing } from './method.ts'

/** Whom a prompt is shaped for. Every builder starts from the one identity load. */
const promptBuilder = z.enum(['full', 'local', 'mini', 'guest'])
export type PromptBuilder = z.infer<typeof promptBuilder>

export const builderChoice = z.enum(['auto', ...promptBuilder.options])

/** How much memory a prompt carries as text. The rest appears as pointers. */
export const promptPreset = z.enum(['standard', 'lean', 'voice'])
export type PromptPreset = z.infer<typeof promptPreset>

const promptPart = z.object({
  kind: z.enum([
    'note',
    'decided',
    'pointers',
    'guidance',
    'facts',
    'recalled',
    'tool',
    'conversation',
  ]),
  /** A note's id, a tool's name, or a few words. */
  label: z.string(),
  /** An estimate: each model counts in its own way. */
  tokens: z.int(),
  /** In US dollars for each request, uncached; null where the price is unknown. */
  cost: z.number().nullable(),
  /** As the model gets it. Absent for the conversation. */
  text: z.string().optional(),
})
export type PromptPart = z.infer<typeof promptPart>

const described = { title: z.string(), summary: z.string() }

export const promptMethods = {
  'prompts.choices': {
    summary: 'The prompt builders and presets.',
    access: 'person',
    input: nothing,
    output: z.object({
      builders: z.array(z.object({ id: builderChoice, ...described })),
      presets: z.array(z.object({ id: promptPreset, ...described })),
    }),
  },
  'prompts.view': {
    summary:
      "What an agent's next request would hold, and what each part costs. Asks for no reply.",
    access: 'person',
    input: z.object({
      agent: z.string(),
      conversationId: z.string().optional(),
      providerId: z.string().optional(),
      builder: builderChoice.optional(),
      preset: promptPreset.optional(),
    }),
    output: z.object({
      /** The provider's name. */
      provider: z.string(),
      builder: promptBuilder,
      preset: promptPreset,
      /** Null when unknown. */
      window: z.int().nullable(),
      tokens: z.int(),
      cost: z.number().nullable(),
      parts: z.array(promptPart),
      /** What would be left out to make it fit. */
      fitting: z.string().optional(),
    }),
  },
} as const satisfies Record<string, Method>
