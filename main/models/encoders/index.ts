import type { Encoders } from './encoders.ts'

export function createEncoders(): Encoders {
  return {
    embedderFor: () => undefined,
    localEmbedder: () => undefined,
    reranker: () => undefined,
    onChange: () => undefined,
    close: () => Promise.resolve(),
  }
}
