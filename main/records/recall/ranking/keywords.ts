import type { Reader } from '../../../base/store/index.ts'
import { fold } from '../../../base/text.ts'
import { among, ordinalAt, placeOf, sourceAt, titleOrdinal } from '../shelves.ts'
import { needleOf, type Term } from '../words.ts'
import { createBest } from './best.ts'
import { holds, placesOf, within } from './postings.ts'
import { weights } from './weights.ts'

// BM25 is reckoned here and not by SQLite, whose statistics span every vault: what a caller cannot
// see must have no say in the order.

export interface Keywords {
  /** A rough first choice that reads no row. Sources in `favoured` count as dated rightly. */
  likelySources(count: number, favoured: Set<number>, needsAll: boolean): number[]
  likelyPlaces(source: number, count: number): number[]
  scoreSource(source: number, characters: number): number
  scorePassage(source: number, ordinal: number, text: string): number
}

interface Word {
  needle: string
  places: Float64Array
  /** How rare it is among sources, and among passages. */
  sourceRarity: number
  passageRarity: number
}

type Sizes = Record<'sources' | 'passages' | 'characters', number>

const saturation = 1.2
const lengthEffect = 0.75

const rarity = (holding: number, all: number) =>
  Math.log(1 + (Math.max(all - holding, 0) + 0.5) / (holding + 0.5))

const saturated = (count: number, relativeLength: number) =>
  (count * (saturation + 1)) /
  (count + saturation * (1 - lengthEffect + lengthEffect * relativeLength))

const countAt = (place: number) => (ordinalAt(place) === titleOrdinal ? weights.title : 1)

export function findKeywords(reader: Reader, terms: Term[], shelves: number[]): Keywords {
  const sizes = reader.one<Sizes>(
    `SELECT total(sources) AS sources, total(passages) AS passages, total(characters) AS characters
     FROM shelves WHERE id IN ${among}`,
    JSON.stringify(shelves),
  )
  const words = terms.map((term): Word => {
    const places = placesOf(reader, term.phrase, shelves)
    return {
      needle: needleOf(term),
      places,
      sourceRarity: rarity(countSources(places), sizes.sources),
      passageRarity: rarity(places.length, sizes.passages),
    }
  })
  const relative = (characters: number, count: number) =>
    (characters * count) / Math.max(sizes.characters, 1)

  return {
    likelySources(count, favoured, needsAll) {
      const rough = roughScores(words)
      const complete = needsAll ? rough.filter((each) => each.words === words.length) : []
      const pool = complete.length > 0 ? complete : rough
      const mostOfSource = pool.reduce((most, each) => Math.max(most, each.ofSource), 0)
      const mostOfPassage = pool.reduce((most, each) => Math.max(most, each.ofPassage), 0)

      const best = createBest(count)
      for (const { source, ofSource, ofPassage } of pool.reverse()) {
        const score =
          (weights.source * ofSource) / mostOfSource + (weights.passage * ofPassage) / mostOfPassage
        best.offer(source, score + (favoured.has(source) ? weights.date : 0))
      }
      return best.items()
    },

    likelyPlaces(source, count) {
      const scores = new Map<number, number>()
      for (const { places, passageRarity } of words) {
        for (const place of within(places, source)) {
          if (ordinalAt(place) === titleOrdinal) continue
          scores.set(place, (scores.get(place) ?? 0) + passageRarity)
        }
      }
      const best = [...scores].sort(([, one], [, other]) => other - one).slice(0, count)
      return best.length > 0 ? best.map(([place]) => place) : [placeOf(source, 1)]
    },

    scoreSource: (source, characters) =>
      words.reduce((score, { places, sourceRarity }) => {
        const count = within(places, source).reduce((sum, place) => sum + countAt(place), 0)
        return score + sourceRarity * saturated(count, relative(characters, sizes.sources))
      }, 0),

    scorePassage(source, ordinal, text) {
      const folded = fold(text)
      return words.reduce((score, { needle, places, passageRarity }) => {
        const inTitle = holds(places, placeOf(source, titleOrdinal)) ? weights.title : 0
        const isHeld = holds(places, placeOf(source, ordinal))
        const count = inTitle + (isHeld ? Math.max(1, folded.split(needle).length - 1) : 0)
        return score + passageRarity * saturated(count, relative(text.length, sizes.passages))
      }, 0)
    },
  }
}

function countSources(places: Float64Array): number {
  let [count, last] = [0, -1]
  for (const place of places) {
    if (sourceAt(place) !== last) count++
    last = sourceAt(place)
  }
  return count
}

interface Rough {
  source: number
  words: number
  ofSource: number
  /** Of its best passage. */
  ofPassage: number
}

/** One pass over all the lists at once, taking every source to be of the usual length. */
function roughScores(words: Word[]): Rough[] {
  const cursors = words.map((word) => ({ ...word, at: 0, count: 0 }))
  const nextPlace = () =>
    cursors.reduce((least, { places, at }) => Math.min(least, places[at] ?? Infinity), Infinity)
  const scores: Rough[] = []

  for (let place = nextPlace(); place < Infinity;) {
    const rough = { source: sourceAt(place), words: 0, ofSource: 0, ofPassage: 0 }
    for (; sourceAt(place) === rough.source; place = nextPlace()) {
      let ofPassage = 0
      for (const cursor of cursors) {
        if (cursor.places[cursor.at] !== place) continue
        ofPassage += cursor.passageRarity
        cursor.count += countAt(place)
        cursor.at++
      }
      rough.ofPassage = Math.max(rough.ofPassage, ofPassage)
    }

    for (const cursor of cursors) {
      if (cursor.count > 0) rough.words++
      rough.ofSource += cursor.sourceRarity * saturated(cursor.count, 1)
      cursor.count = 0
    }
    scores.push(rough)
  }
  return scores
}
