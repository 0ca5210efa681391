import type { Reader } from '../../../base/store/index.ts'
import { lengthOf, signed } from '../vectors.ts'
import { createBest } from './best.ts'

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
const bitsPerWord = 32
/** The ones of three words can be counted in two counts. */
const wordsAtOnce = 3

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
  const width = Math.ceil(centre.length / (bitsPerWord * wordsAtOnce)) * wordsAtOnce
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

function writeSides(
  vector: Int8Array | Float32Array,
  length: number,
  centre: Float32Array,
  sides: Int32Array,
): void {
  for (let index = 0; index < centre.length; index++) {
    const side = Number((vector[index] ?? 0) > (centre[index] ?? 0) * length)
    sides[index >> 5] = (sides[index >> 5] ?? 0) | (side << index)
  }
}

function closest(sides: Int32Array, bits: Int32Array, size: number, count: number): number[] {
  const best = createBest(count)
  for (let index = size - 1; index >= 0; index--) {
    best.offer(index, -differing(sides, bits, index * sides.length))
  }
  return best.items()
}

/** How many bits differ from those that begin at `start`. */
function differing(sides: Int32Array, bits: Int32Array, start: number): number {
  let count = 0
  for (let word = 0; word < sides.length; word += wordsAtOnce) {
    const first = (sides[word] ?? 0) ^ (bits[start + word] ?? 0)
    const second = (sides[word + 1] ?? 0) ^ (bits[start + word + 1] ?? 0)
    const third = (sides[word + 2] ?? 0) ^ (bits[start + word + 2] ?? 0)
    const ones = onesByNibble(first ^ second ^ third)
    const twos = onesByNibble((first & second) | ((first ^ second) & third))
    const nibbles = (ones + (twos << 1)) | 0
    const bytes = (nibbles & 0x0f0f0f0f) + ((nibbles >>> 4) & 0x0f0f0f0f)
    count += Math.imul(bytes, 0x01010101) >>> 24
  }
  return count
}

function onesByNibble(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0
  return (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)
}

function doubled(bits: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(bits.length * 2)
  larger.set(bits)
  return larger
}
