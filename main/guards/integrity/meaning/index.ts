import type { EntryKind } from '../../../contract/index.ts'
import type { Canon, Entry } from '../entries.ts'
import type { IntegrityNeeds } from '../needs.ts'

export interface Near {
  entry: Entry
  cosine: number
}

/** The three sum to 1. */
export type Inference = Record<'entailment' | 'neutral' | 'contradiction', number>

export interface Sought {
  canons: Canon[]
  kinds: EntryKind[]
  /** The most entries for each sentence. */
  count: number
}

/** What the local models add. Each call gives undefined where its model is not installed. */
export interface Meaning {
  /** For each sentence, the entries that are nearest in meaning, the nearest first. */
  nearest(sentences: string[], sought: Sought, signal: AbortSignal): Promise<Near[][] | undefined>
  /** Vectors of length 1, from the model that `nearest` uses. */
  embed(texts: string[], signal: AbortSignal): Promise<Float32Array[] | undefined>
  infer(
    pairs: [premise: string, hypothesis: string][],
    signal: AbortSignal,
  ): Promise<Inference[] | undefined>
}

export function createMeaning(_needs: IntegrityNeeds): Meaning {
  const absent = () => Promise.resolve(undefined)
  return { nearest: absent, embed: absent, infer: absent }
}
