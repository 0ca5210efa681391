import { z } from 'zod'
import { failure } from './errors.ts'
import { type Method, nothing } from './method.ts'
import { modelOffer } from './models.ts'
import { baseUrl, locality } from './providers.ts'

const encoderOffer = modelOffer.omit({ fits: true, providerId: true }).extend({
  /** The first two serve recall, and the others the gate. */
  purpose: z.enum(['embedding', 'reranking', 'likeness', 'entailment']),
  /** Whether `models.install` fetches it without being given its name. */
  isDefault: z.boolean(),
  installed: z.boolean(),
  /** False where another takes its place. */
  inUse: z.boolean(),
  /** What is wrong with its files. Installing it again mends that. */
  damage: failure.optional(),
})
export type EncoderOffer = z.infer<typeof encoderOffer>

const embeddingServer = z.object({
  providerId: z.string().nullable(),
  baseUrl: z.string(),
  model: z.string(),
  queryPrefix: z.string(),
  passagePrefix: z.string(),
  dimensions: z.int(),
  locality,
  /** Why nothing is sent to it now. The household's model serves meanwhile. */
  problem: failure.optional(),
})
export type EmbeddingServer = z.infer<typeof embeddingServer>

const overview = z.object({ offers: z.array(encoderOffer), server: embeddingServer.nullable() })
const prefix = z.string().max(500).optional()

export const encoderMethods = {
  'encoders.list': {
    summary:
      'The small models of recall and the gate, and your embedding server. Makes no request.',
    access: 'person',
    input: nothing,
    output: overview,
  },
  'encoders.cancel': {
    summary: 'Pauses the download of one of the small models, or of all.',
    access: 'owner',
    input: z.object({ model: z.string().optional() }),
    output: overview,
  },
  'encoders.remove': {
    summary: 'Deletes one of the small models, or what has come of it so far.',
    access: 'owner',
    input: z.object({ model: z.string() }),
    output: overview,
  },
  'encoders.useServer': {
    summary: "Tries an embedding server, a provider's or one without a key, and makes it yours.",
    access: 'person',
    input: z.object({
      providerId: z.string().optional(),
      baseUrl: baseUrl.optional(),
      model: z.string().trim().min(1).max(200),
      /** Without these, the ones that the model is known to need. */
      queryPrefix: prefix,
      passagePrefix: prefix,
    }),
    output: overview,
  },
  'encoders.leaveServer': {
    summary: "Goes back from your embedding server to the household's model.",
    access: 'person',
    input: nothing,
    output: overview,
  },
} as const satisfies Record<string, Method>
