import type { Lifecycle } from '../../base/lifecycle.ts'
import type { Locality } from '../../contract/index.ts'

export interface Embedder {
  /** Changes with anything that changes its vectors. */
  id: string
  title: string
  locality: Locality
  /** The cosine under which its texts have nothing in common, where that has been measured. */
  unrelated?: number
  /** Vectors of length 1. A query goes ahead of the passages that wait. */
  embed(texts: string[], role: 'query' | 'passage', signal?: AbortSignal): Promise<Float32Array[]>
}

export interface Reranker {
  id: string
  /** Logits: the higher, the better the passage answers the query. */
  score(query: string, passages: string[], signal?: AbortSignal): Promise<number[]>
}

/** The three sum to 1. */
export type Inference = Record<'entailment' | 'neutral' | 'contradiction', number>
export type Statements = [premise: string, hypothesis: string]

export interface Entailer {
  id: string
  /** Unless it is urgent, it lets searches and other urgent work go first. */
  infer(pairs: Statements[], isUrgent: boolean, signal?: AbortSignal): Promise<Inference[]>
}

/** The small models that read text and write none. None of them runs on the main thread. */
export interface Encoders extends Lifecycle {
  /** The server that this person chose, else the household's own model if it is installed. */
  embedderFor(personId: string): Embedder | undefined
  /** The household's own model, for words that may not go to a person's server. */
  localEmbedder(): Embedder | undefined
  reranker(): Reranker | undefined
  /** For the gate, which compares statements. It is always the household's own. */
  likeness(): Embedder | undefined
  entailer(): Entailer | undefined
  /** The listener runs when any of those may have changed. */
  onChange(listener: () => void): void
}
