import type { Reader } from '../../../base/store/index.ts'
import { lengthOf, signed } from '../vectors.ts'
import { closest, doubled, wordsFor, writeSides } from './sides.ts'

/**
 * A shelf's vectors in memory at one bit a dimension: on which side of their centre each lies.
 * That is enough to pick the few hundred whose stored vectors are worth reading.
 */
export interface Sketch {
  nearest(query: Float32Array, count: number): number[]
  /** An even spread of its vectors, which tells how near the usual passage is. */
  sample: Int8Array[]
  size(): number
}

interface Row {
  serial: number
  vector: Uint8Array
}

const sampleSize = 128

/** Gives the sketch of an embedding as it stands now, or undefined if it has no vectors. */
export function createSketches(reader: Reader): (embedding: number) => Sketch | undefined {
  const kept = new Map<number, ReturnType<typeof startSketch>>()

  return (embedding) => {
    const { passages = 0 } =
      reader.get<{ passages: number }>(
        'SELECT passages FROM embeddings JOIN shelves ON shelves.id = shelf WHERE embeddings.id = ?',
        embedding,
      ) ?? {}
    const sketch = kept.get(embedding)
    sketch?.catchUp()
    if (sketch && !sketch.isOutgrown(passages)) return sketch

    kept.set(embedding, startSketch(reader, embedding))
    return kept.get(embedding)
  }
}

function startSketch(reader: Reader, embedding: number) {
  const sample = sampleOf(reader, embedding)
  if (sample.length === 0) return undefined

  const centre = centreOf(sample)
  const width = wordsFor(centre.length)
  const serials: number[] = []
  let bits = new Int32Array(width * sample.length)

  function catchUp(): void {
    const sql =
      'SELECT serial, vector FROM vectors WHERE embedding = ? AND serial > ? ORDER BY serial'
    for (const row of reader.each<Row>(sql, embedding, serials.at(-1) ?? 0)) {
      if ((serials.length + 1) * width > bits.length) bits = doubled(bits)
      const vector = signed(row.vector)
      writeSides(vector, lengthOf(vector), centre, bits.subarray(serials.length * width))
      serials.push(row.serial)
    }
  }

  catchUp()
  const firstSize = serials.length
  return {
    sample,
    catchUp,
    size: () => serials.length,
    /** Its centre was taken from too few, or too many of its passages are gone. */
    isOutgrown: (passages: number) =>
      serials.length > 1.25 * firstSize || serials.length > 1.25 * passages,

    nearest(query: Float32Array, count: number): number[] {
      const sides = new Int32Array(width)
      writeSides(query, 1, centre, sides)
      return closest(sides, bits, serials.length, count).map((index) => serials[index] ?? 0)
    },
  }
}

function sampleOf(reader: Reader, embedding: number): Int8Array[] {
  const sql = 'SELECT count(*) AS count FROM vectors WHERE embedding = ?'
  const stride = Math.ceil(reader.one<{ count: number }>(sql, embedding).count / sampleSize)
  return reader
    .all<Row>(
      `SELECT vector FROM vectors WHERE rowid IN (
         SELECT id FROM (SELECT rowid AS id, row_number() OVER (ORDER BY serial) AS number
                         FROM vectors WHERE embedding = ?) WHERE number % ? = 0)`,
      embedding,
      stride,
    )
    .map(({ vector }) => signed(vector))
}

/** Some models put every text in one corner, where plain signs would all agree. */
function centreOf(sample: Int8Array[]): Float32Array {
  const centre = new Float32Array(sample[0]?.length ?? 0)
  for (const vector of sample) {
    const share = 1 / (lengthOf(vector) * sample.length)
    vector.forEach((value, index) => (centre[index] = (centre[index] ?? 0) + value * share))
  }
  return centre
}
