import type { Reader } from '../../../base/store/index.ts'
import type { RecallHit } from '../../../contract/index.ts'
import { writtenDay } from '../days.ts'
import { snippetOf } from '../snippets.ts'
import { queryOf, type Term } from '../words.ts'
import { type Candidate, candidatesAt, candidatesBySerial, datedSources } from './candidates.ts'
import { findKeywords, type Keywords } from './keywords.ts'
import { measureMeaning, type Nearness, type Probe } from './meaning.ts'
import { type Period, periodsIn, timeliness } from './periods.ts'
import { createPostings } from './postings.ts'
import { createSketches } from './sketches.ts'
import { weights } from './weights.ts'

export interface WordRequest {
  /** Ties a `begin` to its `rank`. */
  ticket: string
  query: string
  /** Only these are ranked, so a hidden note can never crowd out a visible one. */
  shelves: number[]
  limit: number
  prefix: boolean
  except: string[]
  now: Date
}

export interface Ranking {
  /** Does the work that needs no meaning, while the query is being embedded. It may be left out. */
  begin: (request: WordRequest) => Promise<void>
  /** Gives the best passages in order: the first few, and then the best of each further source. */
  rank: (request: WordRequest & { meaning: Probe[] }) => Promise<Ranked[]>
}

export interface Ranked {
  hit: RecallHit
  score: number
}

interface Scored {
  candidate: Candidate
  score: number
  matched: RecallHit['matched']
}

/** Beyond those asked for, this many more are scored exactly. */
const spareCandidates = 20
const passagesPerSource = 3

export function createRanking(reader: Reader): Ranking {
  const postingsOf = createPostings(reader)
  const sketchOf = createSketches(reader)
  let begun: { ticket: string; words: ReturnType<typeof readWords> } | undefined

  async function readWords(request: WordRequest, hasMeaning: boolean) {
    const { query, shelves, limit, prefix, except, now } = request
    const { terms, isWordList } = queryOf(query, prefix)
    const periods = await periodsIn(query, now)
    const count = limit + except.length + spareCandidates

    const keywords = findKeywords(postingsOf(shelves), terms)
    const dated = datedSources(reader, shelves, periods)
    const needsAll = isWordList && !hasMeaning && periods.length === 0
    const places = keywords
      .likelySources(count, new Set(dated.keys()), needsAll)
      .flatMap((source) => keywords.likelyPlaces(source, passagesPerSource))
    const byWords = candidatesAt(reader, shelves, places)
    return { terms, periods, count, keywords, byWords, byDate: [...dated.values()].slice(0, count) }
  }

  return {
    async begin(request) {
      begun = { ticket: request.ticket, words: readWords(request, true) }
      await begun.words
    },

    async rank({ meaning, ...request }) {
      const { ticket, shelves, limit, except } = request
      const early = begun?.ticket === ticket ? begun.words : undefined
      if (early) begun = undefined
      if (shelves.length === 0) return []

      const hasMeaning = meaning.length > 0
      const { terms, periods, count, keywords, byWords, byDate } = await (early && hasMeaning
        ? early
        : readWords(request, hasMeaning))

      const known = new Set(byWords.map(({ serial }) => serial))
      const nearness = new Map(
        meaning.flatMap((probe) => [
          ...measureMeaning(reader, sketchOf, probe, [...known, ...byDate]),
        ]),
      )
      const others = new Set(
        [...nearest(nearness, count), ...byDate].filter((each) => !known.has(each)),
      )
      const candidates = [...byWords, ...candidatesBySerial(reader, shelves, [...others])].filter(
        ({ id }) => !except.includes(id),
      )
      return leading(scored(candidates, keywords, nearness, periods), limit).map((each) =>
        asRanked(each, terms),
      )
    },
  }
}

function nearest(nearness: Map<number, Nearness>, count: number): number[] {
  return [...nearness]
    .filter(([, { isRelated }]) => isRelated)
    .sort(([, one], [, other]) => other.deviations - one.deviations)
    .slice(0, count)
    .map(([serial]) => serial)
}

function scored(
  candidates: Candidate[],
  keywords: Keywords,
  nearness: Map<number, Nearness>,
  periods: Period[],
): Scored[] {
  const measured = candidates.map((candidate) => ({
    candidate,
    ofSource: keywords.scoreSource(candidate.source, candidate.sourceCharacters),
    ofPassage: keywords.scorePassage(candidate.source, candidate.ordinal, candidate.text),
  }))
  const mostOfSource = Math.max(Number.MIN_VALUE, ...measured.map(({ ofSource }) => ofSource))
  const mostOfPassage = Math.max(Number.MIN_VALUE, ...measured.map(({ ofPassage }) => ofPassage))

  return measured
    .map(({ candidate, ofSource, ofPassage }): Scored => {
      const near = nearness.get(candidate.serial)
      const score =
        weights.source * (ofSource / mostOfSource) +
        weights.passage * (ofPassage / mostOfPassage) +
        weights.date * timeliness(candidate.day, periods) +
        weights.meaning * (near?.deviations ?? 0)
      return {
        candidate,
        score,
        matched: ofSource > 0 ? 'words' : near?.isRelated ? 'meaning' : 'date',
      }
    })
    .sort((one, other) => other.score - one.score || other.candidate.serial - one.candidate.serial)
}

function leading(passages: Scored[], limit: number): Scored[] {
  const sources = new Set<number>()
  return passages.filter(({ candidate: { source } }, index) => {
    const isWanted = !sources.has(source) && sources.size < limit
    sources.add(source)
    return isWanted || index < weights.rerankedPassages
  })
}

function asRanked({ candidate, score, matched }: Scored, terms: Term[]): Ranked {
  const { kind, id, revision, title, vault, text, day, messageId, unvalidated } = candidate
  const finding = { passage: text, snippet: snippetOf(text, terms), day: writtenDay(day), matched }
  const particulars = { messageId: messageId ?? undefined, unvalidated: unvalidated ?? undefined }
  return { score, hit: { kind, id, revision, title, vault, ...finding, ...particulars } }
}
