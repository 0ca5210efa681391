import { fold } from '../../../base/text.ts'
import { ordinalAt, placeOf, sourceAt, titleOrdinal } from '../shelves.ts'
import { needleOf, type Term } from '../words.ts'
import { createBest } from './best.ts'
import { holds, type Postings, within } from './postings.ts'
import { countAt, roughScores, saturated, type WeighedList } from './rough-scores.ts'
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

interface Word extends WeighedList {
  needle: string
}

const rarity = (holding: number, all: number) =>
  Math.log(1 + (Math.max(all - holding, 0) + 0.5) / (holding + 0.5))

export function findKeywords(postings: Postings, terms: Term[]): Keywords {
  const { sizes } = postings
  const words = terms.map((term): Word => {
    const places = postings.placesOf(term.phrase)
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
      const least = needsAll && rough.words.includes(words.length) ? words.length : 1
      const sourceWeight = weights.source / largest(rough.ofSource)
      const passageWeight = weights.passage / largest(rough.ofPassage)

      const best = createBest(count)
      for (let row = rough.sources.length - 1; row >= 0; row--) {
        if ((rough.words[row] ?? 0) < least) continue
        const source = rough.sources[row] ?? 0
        const score =
          sourceWeight * (rough.ofSource[row] ?? 0) + passageWeight * (rough.ofPassage[row] ?? 0)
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
        const count = within(places, source).reduce((sum, place) => sum + countAt(place, source), 0)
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

const largest = (numbers: number[]) => numbers.reduce((most, each) => Math.max(most, each), 0)

function countSources(places: Float64Array): number {
  let [count, last] = [0, -1]
  for (const place of places) {
    if (sourceAt(place) !== last) count++
    last = sourceAt(place)
  }
  return count
}
