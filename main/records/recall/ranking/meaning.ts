import type { Reader } from '../../../base/store/index.ts'
import { among } from '../shelves.ts'
import { cosine, signed } from '../vectors.ts'
import type { Sketch } from './sketches.ts'

/** A query as one model has embedded it, and the shelves' embeddings by that model. */
export interface Probe {
  vector: Float32Array
  embeddings: number[]
  /** The cosine under which this model's texts have nothing in common, where that is known. */
  floor: number | undefined
}

export interface Nearness {
  /** Standard deviations above the usual passage, which makes different models comparable. */
  deviations: number
  isRelated: boolean
}

const shortlisted = 200

/** By serial: the nearest passages, and those of `also` that have a vector. */
export function measureMeaning(
  reader: Reader,
  sketchOf: (embedding: number) => Sketch | undefined,
  { vector: query, embeddings, floor = -1 }: Probe,
  also: number[],
): Map<number, Nearness> {
  const sketches = embeddings.flatMap((embedding) => sketchOf(embedding) ?? [])
  const { mean, deviation } = usualNearness(query, sketches)
  const serials = [...also, ...sketches.flatMap((sketch) => sketch.nearest(query, shortlisted))]
  const rows = reader.all<{ serial: number; vector: Uint8Array }>(
    `SELECT serial, vector FROM vectors WHERE serial IN ${among} AND +embedding IN ${among}`,
    JSON.stringify(serials),
    JSON.stringify(embeddings),
  )

  return new Map(
    rows.map(({ serial, vector }) => {
      const nearness = cosine(query, signed(vector))
      const deviations = deviation > 1e-6 ? (nearness - mean) / deviation : 0
      return [serial, { deviations, isRelated: nearness > floor && deviations >= 0 }]
    }),
  )
}

function usualNearness(query: Float32Array, sketches: Sketch[]) {
  let [count, sum, squares] = [0, 0, 0]
  for (const sketch of sketches) {
    const standsFor = sketch.size() / sketch.sample.length
    for (const nearness of sketch.sample.map((vector) => cosine(query, vector))) {
      count += standsFor
      sum += standsFor * nearness
      squares += standsFor * nearness ** 2
    }
  }
  const mean = sum / count
  return { mean, deviation: Math.sqrt(Math.max(squares / count - mean ** 2, 0)) }
}
