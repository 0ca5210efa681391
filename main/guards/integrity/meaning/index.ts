import { createBreather } from '../../../base/slices.ts'
import type { EntryKind } from '../../../contract/index.ts'
import type { Inference, Statements } from '../../../models/index.ts'
import { quantised, signed } from '../../../records/recall/index.ts'
import { type Canon, type Entry, keptInStep } from '../entries.ts'
import type { IntegrityNeeds } from '../needs.ts'
import { createNeighbours, type Near, type Neighbours } from './neighbours.ts'
import { createRecent } from './recent.ts'

export type { Inference, Near }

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
  /** A pair costs some ten times a sentence's vector, so ask only about what is near. */
  infer(pairs: Statements[], signal: AbortSignal): Promise<Inference[] | undefined>
}

function startShelf() {
  const kinds = new Map<EntryKind, Neighbours>()
  const missing = new Set<Entry>()
  return {
    kinds,
    missing,
    add: (entry: Entry) => void missing.add(entry),
    remove(entry: Entry) {
      if (!missing.delete(entry)) kinds.get(entry.kind)?.remove(entry)
    },
  }
}

export function createMeaning({ encoders }: Pick<IntegrityNeeds, 'encoders'>): Meaning {
  const vectors = createRecent<Float32Array>()
  const inferences = createRecent<Inference>()
  const shelfOf = keptInStep(startShelf)

  const embed: Meaning['embed'] = async (texts, signal) => {
    const model = encoders.likeness()
    return model && vectors(model.id, texts, signal, (fresh) => model.embed(fresh, 'query', signal))
  }

  return {
    embed,
    async infer(pairs, signal) {
      const model = encoders.entailer()
      return (
        model && inferences(model.id, pairs, signal, (fresh) => model.infer(fresh, true, signal))
      )
    },
    async nearest(sentences, { canons, kinds, count }, signal) {
      const shelves = canons.map(shelfOf)
      const queries = await embed(sentences, signal)
      if (!queries) return undefined
      for (const shelf of shelves) {
        const due = [...shelf.missing].filter(({ kind }) => kinds.includes(kind))
        const made =
          (await embed(
            due.map(({ text }) => text),
            signal,
          )) ?? []
        made.forEach((vector, index) => {
          const entry = due[index]
          if (!entry || !shelf.missing.delete(entry)) return
          const neighbours = shelf.kinds.get(entry.kind) ?? createNeighbours(vector.length)
          shelf.kinds.set(entry.kind, neighbours)
          neighbours.add(entry, signed(quantised(vector)))
        })
      }
      const searched = shelves.flatMap((shelf) =>
        kinds.flatMap((kind) => shelf.kinds.get(kind) ?? []),
      )
      const breathe = createBreather()
      const found: Near[][] = []
      for (const query of queries) {
        const near = searched.flatMap((each) => each.around(query, count))
        found.push(near.sort((one, other) => other.cosine - one.cosine).slice(0, count))
        await breathe()
      }
      return found
    },
  }
}
