/** A signed byte a dimension, scaled to the largest. Only the direction is ever used. */
export function quantised(vector: Float32Array): Uint8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE)
  return new Uint8Array(
    Int8Array.from(vector, (value) => Math.round((value / largest) * 127)).buffer,
  )
}

export function signed(stored: Uint8Array): Int8Array {
  return new Int8Array(stored.buffer, stored.byteOffset, stored.length)
}

export function lengthOf(vector: Int8Array): number {
  let squares = 0
  for (const value of vector) squares += value * value
  return Math.sqrt(squares) || 1
}

/** The query has length 1. */
export function cosine(query: Float32Array, vector: Int8Array): number {
  let [product, squares] = [0, 0]
  for (let index = 0; index < vector.length; index++) {
    const value = vector[index] ?? 0
    product += value * (query[index] ?? 0)
    squares += value * value
  }
  return product / (Math.sqrt(squares) || 1)
}
