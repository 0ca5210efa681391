// A vector at one bit a dimension: on which side of a centre it lies.
import { createBest } from './best.ts'

const bitsPerWord = 32
/** The ones of three words can be counted in two counts. */
const wordsAtOnce = 3

export function wordsFor(dimensions: number): number {
  return Math.ceil(dimensions / (bitsPerWord * wordsAtOnce)) * wordsAtOnce
}

export function writeSides(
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

export function closest(
  sides: Int32Array,
  bits: Int32Array,
  size: number,
  count: number,
): number[] {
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

export function doubled(bits: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(bits.length * 2)
  larger.set(bits)
  return larger
}
