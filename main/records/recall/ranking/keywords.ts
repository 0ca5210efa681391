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

/** Sources are sifted as wholes first. This many for each one wanted have their passages weighed. */
const shortlistedPerChoice = 6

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

  /** The passages of a source that hold any of the words, the best first. */
  function roughPassages(source: number): [place: number, score: number][] {
    const scores = new Map<number, number>()
    for (const { places, passageRarity } of words) {
      for (const place of within(places, source)) {
        scores.set(place, (scores.get(place) ?? 0) + passageRarity)
      }
    }
    return [...scores].sort(([, one], [, other]) => other - one)
  }

  return {
    likelySources(count, favoured, needsAll) {
      const { first, scores, words: held } = roughScores(words)
      const least = needsAll && words.length > 0 && held.includes(words.length) ? words.length : 1
      const sourceWeight = weights.source / largest(scores)
      const ofSource = (source: number) =>
        sourceWeight * (scores[source - first] ?? 0) + (favoured.has(source) ? weights.date : 0)

      const shortlist = createBest(count * shortlistedPerChoice)
      for (let row = scores.length - 1; row >= 0; row--) {
        if ((held[row] ?? 0) >= least) shortlist.offer(first + row, ofSource(first + row))
      }

      const sources = shortlist.items()
      const ofPassage = Float32Array.from(sources, (source) => roughPassages(source)[0]?.[1] ?? 0)
      const passageWeight = weights.passage / largest(ofPassage)
      const best = createBest(count)
      sources.forEach((source, index) =>
        best.offer(source, ofSource(source) + passageWeight * (ofPassage[index] ?? 0)),
      )
      return best.items()
    },

    likelyPlaces(source, count) {
      const places = roughPassages(source)
        .map(([place]) => place)
        .filter((place) => ordinalAt(place) !== titleOrdinal)
      return places.length > 0 ? places.slice(0, count) : [placeOf(source, 1)]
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

function largest(numbers: Float32Array): number {
  let most = 0
  for (let at = numbers.length - 1; at >= 0; at--) most = Math.max(most, numbers[at] ?? 0)
  return most
}

function countSources(places: Float64Array): number {
  let count = 0
  for (let at = places.length - 1, start = Infinity; at >= 0; at--) {
    const place = places[at] ?? 0
    if (place >= start) continue
    start = placeOf(sourceAt(place), 0)
    count++
  }
  return count
}
