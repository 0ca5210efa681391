import { placeOf, sourceAt, titleOrdinal } from '../shelves.ts'
import { weights } from './weights.ts'

export interface WeighedList {
  places: Float64Array
  /** How rare the word is among sources, and among passages. */
  sourceRarity: number
  passageRarity: number
}

/** A row for each source that holds any of the words, in columns, since there may be very many. */
export interface RoughScores {
  sources: number[]
  words: number[]
  ofSource: number[]
  /** Of its best passage. */
  ofPassage: number[]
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

class Cursor {
  readonly list: WeighedList
  /** Infinity once the list has ended. */
  place = Infinity
  /** Mentions in the source at hand. */
  count = 0
  private next = 0

  constructor(list: WeighedList) {
    this.list = list
    this.advance()
  }

  advance(): void {
    const { places } = this.list
    this.place = this.next < places.length ? (places[this.next++] ?? Infinity) : Infinity
  }
}

/** One pass over all the lists at once, taking every source to be of the usual length. */
export function roughScores(lists: WeighedList[]): RoughScores {
  const cursors = lists.map((list) => new Cursor(list))
  const scores: RoughScores = { sources: [], words: [], ofSource: [], ofPassage: [] }

  for (let place = lowest(cursors); place < Infinity;) {
    const source = sourceAt(place)
    let best = 0
    for (const end = placeOf(source + 1, 0); place < end; place = lowest(cursors)) {
      best = Math.max(best, passOver(cursors, place, source))
    }

    let words = 0
    let ofSource = 0
    for (const cursor of cursors) {
      if (cursor.count === 0) continue
      words++
      ofSource += cursor.list.sourceRarity * saturated(cursor.count, 1)
      cursor.count = 0
    }
    scores.sources.push(source)
    scores.words.push(words)
    scores.ofSource.push(ofSource)
    scores.ofPassage.push(best)
  }
  return scores
}

function lowest(cursors: Cursor[]): number {
  let least = Infinity
  for (const { place } of cursors) if (place < least) least = place
  return least
}

/** Moves the cursors past one passage, and gives its score. */
function passOver(cursors: Cursor[], place: number, source: number): number {
  let score = 0
  for (const cursor of cursors) {
    if (cursor.place !== place) continue
    score += cursor.list.passageRarity
    cursor.count += countAt(place, source)
    cursor.advance()
  }
  return score
}
