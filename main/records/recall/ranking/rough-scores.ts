import { placeOf, sourceAt, titleOrdinal } from '../shelves.ts'
import { weights } from './weights.ts'

export interface WeighedList {
  places: Float64Array
  /** How rare the word is among sources, and among passages. */
  sourceRarity: number
  passageRarity: number
}

/** Columns with a row for every source number from `first` on, since very many may match. */
export interface RoughScores {
  first: number
  scores: Float32Array
  /** How many of the words it holds. */
  words: Uint16Array
}

const saturation = 1.2
const lengthEffect = 0.75

/** BM25's curve: each further mention counts for less, and all count for less in a long text. */
export function saturated(count: number, relativeLength: number): number {
  return (
    (count * (saturation + 1)) /
    (count + saturation * (1 - lengthEffect + lengthEffect * relativeLength))
  )
}

export function countAt(place: number, source: number): number {
  return place === placeOf(source, titleOrdinal) ? weights.title : 1
}

/** Takes every source to be of the usual length. */
export function roughScores(lists: WeighedList[]): RoughScores {
  const ends = lists.flatMap(({ places }) => [places[0] ?? [], places.at(-1) ?? []].flat())
  const sources = ends.length > 0 ? ends.map(sourceAt) : [0]
  const first = Math.min(...sources)
  const rows = Math.max(...sources) - first + 1

  const rough = { first, scores: new Float32Array(rows), words: new Uint16Array(rows) }
  for (const list of lists) add(rough, list)
  return rough
}

function add({ first, scores, words }: RoughScores, { places, sourceRarity }: WeighedList): void {
  for (let at = 0; at < places.length;) {
    const source = sourceAt(places[at] ?? 0)
    const end = placeOf(source + 1, 0)
    let count = countAt(places[at++] ?? 0, source)
    for (; at < places.length && (places[at] ?? 0) < end; at++) count++

    const row = source - first
    scores[row] = (scores[row] ?? 0) + sourceRarity * saturated(count, 1)
    words[row] = (words[row] ?? 0) + 1
  }
}
