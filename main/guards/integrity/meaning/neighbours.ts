import {
  closest,
  cosine,
  doubled,
  lengthOf,
  wordsFor,
  writeSides,
} from '../../../records/recall/index.ts'
import type { Entry } from '../entries.ts'

export interface Near {
  entry: Entry
  cosine: number
}

/** Entries' vectors in memory. A sketch of each picks the few that are worth comparing in full. */
export interface Neighbours {
  add(entry: Entry, vector: Int8Array): void
  remove(entry: Entry): void
  /** Some more than `count`, in no order. */
  around(query: Float32Array, count: number): Near[]
}

/** Up to this many are compared in full, so a small canon is searched exactly. */
const fewestCompared = 128
const comparedForEach = 8

export function createNeighbours(dimensions: number): Neighbours {
  // The models for statements spread their vectors around the origin.
  const centre = new Float32Array(dimensions)
  const width = wordsFor(dimensions)
  const held: { entry: Entry; vector: Int8Array }[] = []
  const places = new Map<Entry, number>()
  let bits = new Int32Array(width)

  return {
    add(entry, vector) {
      if ((held.length + 1) * width > bits.length) bits = doubled(bits)
      const sides = bits.subarray(held.length * width, (held.length + 1) * width).fill(0)
      writeSides(vector, lengthOf(vector), centre, sides)
      places.set(entry, held.push({ entry, vector }) - 1)
    },

    remove(entry) {
      const place = places.get(entry)
      if (place === undefined) return

      places.delete(entry)
      const last = held.pop()
      if (!last || last.entry === entry) return
      held[place] = last
      places.set(last.entry, place)
      bits.copyWithin(place * width, held.length * width, (held.length + 1) * width)
    },

    around(query, count) {
      const sides = new Int32Array(width)
      writeSides(query, 1, centre, sides)
      return closest(sides, bits, held.length, Math.max(fewestCompared, count * comparedForEach))
        .flatMap((place) => held[place] ?? [])
        .map(({ entry, vector }) => ({ entry, cosine: cosine(query, vector) }))
    },
  }
}
