import type { Reader } from '../../../base/store/index.ts'
import { among, placeOf, shelfShift } from '../shelves.ts'

/** The places on these shelves that hold a phrase, in order. */
export function placesOf(reader: Reader, phrase: string, shelves: number[]): Float64Array {
  const [first, last] = [Math.min(...shelves), Math.max(...shelves)]
  const isUnbroken = last - first + 1 === shelves.length
  // One text for all of them: a row each would cost several times as much.
  const { places } = reader.one<{ places: string }>(
    `SELECT json_group_array(rowid & ${2 ** shelfShift - 1}) AS places FROM passage_words
     WHERE passage_words MATCH ? AND rowid >= ? << ${shelfShift} AND rowid < ? << ${shelfShift}
       ${isUnbroken ? '' : `AND rowid >> ${shelfShift} IN ${among}`}`,
    ...[phrase, first, last + 1, ...(isUnbroken ? [] : [JSON.stringify(shelves)])],
  )
  const found = new Float64Array(JSON.parse(places) as number[])
  return shelves.length > 1 ? found.sort() : found
}

/** The part of such a list that lies in one source. */
export function within(places: Float64Array, source: number): Float64Array {
  const [from, to] = [placeOf(source, 0), placeOf(source + 1, 0)]
  return places.subarray(firstFrom(places, from), firstFrom(places, to))
}

export function holds(places: Float64Array, place: number): boolean {
  return places[firstFrom(places, place)] === place
}

function firstFrom(places: Float64Array, place: number): number {
  let [low, high] = [0, places.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((places[middle] ?? Infinity) < place) low = middle + 1
    else high = middle
  }
  return low
}
