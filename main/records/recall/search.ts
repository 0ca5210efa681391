import type { Caller } from '../../base/caller.ts'
import { toCroftError } from '../../base/failures.ts'
import { newId } from '../../base/ids.ts'
import { plural } from '../../base/text.ts'
import type { WorkerClient } from '../../base/workers.ts'
import type { CroftError, Output, Parsed, RecallHit } from '../../contract/index.ts'
import type { Embedder } from '../../models/index.ts'
import type { EmbedderChoice } from './embedders.ts'
import { countUnembedded, embeddingOf } from './indexing/embedding.ts'
import type { Indexer } from './indexing/indexer.ts'
import type { RecallNeeds, VisibleVault } from './needs.ts'
import type { Ranked } from './ranking/index.ts'
import type { Probe } from './ranking/meaning.ts'
import { weights } from './ranking/weights.ts'
import { knownAs, shelvesOf, withNames } from './scope.ts'
import type { SearchJobs } from './search.worker.ts'
import { among } from './shelves.ts'
import { requireFindable } from './soundness.ts'

export interface SearchRequest extends Parsed<'recall.search'> {
  /** Notes and conversations to leave out, by id. */
  except?: string[]
  signal?: AbortSignal
}

export type Search = (caller: Caller, request: SearchRequest) => Promise<Output<'recall.search'>>

interface Means {
  worker: WorkerClient<SearchJobs>
  indexer: Indexer
  embedders: EmbedderChoice
}

/** For each model that may see the query, the shelves that it has read. */
type Readers = Map<Embedder, number[]>

/** A model reads no more of a query than this. */
const longestQuery = 1000
const keywordOnly = 'This search was by keywords only'

export function createSearch(needs: RecallNeeds, { worker, indexer, embedders }: Means): Search {
  const { store, encoders, clock } = needs

  async function partition(vaults: VisibleVault[]) {
    const reachable: VisibleVault[] = []
    const unavailable: { vault: string; error: CroftError }[] = []
    for (const vault of vaults) {
      const error = await needs.vaults().faultOf(vault)
      if (error) unavailable.push({ vault: vault.name, error })
      else reachable.push(vault)
    }
    return { reachable, unavailable }
  }

  function readersOf(caller: Caller, shelves: number[], notices: string[]) {
    const allowed = embedders.ofCaller(caller)
    const readers: Readers = new Map()
    let isPartial = false

    for (const shelf of shelves) {
      const ids = embedders.ofShelf(shelf).map(({ id }) => id)
      const embedder = allowed.find(({ id }) => ids.includes(id))
      const embedding = embedder && embeddingOf(store, shelf, embedder.id)
      if (embedding) readers.set(embedder, [...(readers.get(embedder) ?? []), embedding.id])
      isPartial ||= countUnembedded(store, shelf, embedder?.id ?? '', 1) > 0
    }

    if (allowed.length === 0) notices.push(`${keywordOnly}: no embedding model is installed.`)
    else if (readers.size === 0) notices.push(`${keywordOnly}: nothing has been embedded yet.`)
    else if (isPartial) notices.push('Some passages are not embedded, and match only by keywords.')
    return readers
  }

  async function probes(readers: Readers, request: SearchRequest, notices: string[]) {
    const made: Probe[] = []
    for (const [embedder, embeddings] of readers) {
      try {
        const query = request.query.slice(0, longestQuery)
        const vectors = await embedder.embed([query], 'query', request.signal)
        made.push(...vectors.map((vector) => ({ vector, embeddings, floor: embedder.unrelated })))
      } catch (error) {
        request.signal?.throwIfAborted()
        notices.push(`Meaning could not be searched, only keywords: ${toCroftError(error).message}`)
      }
    }
    return made
  }

  /** Puts the first few passages in order. Returns whether it did. */
  async function rerank(ranked: Ranked[], request: SearchRequest, notices: string[]) {
    const reranker = encoders.reranker()
    const first = ranked.slice(0, weights.rerankedPassages)
    if (!reranker || new Set(first.map(({ hit }) => hit.id)).size < 2) return false

    try {
      const passages = first.map(({ hit }) => hit.passage)
      const query = request.query.slice(0, longestQuery)
      const logits = await reranker.score(query, passages, request.signal)
      first.forEach((each, index) => (each.score += weights.reranker * (logits[index] ?? 0)))
      ranked.splice(0, first.length, ...first.sort((one, other) => other.score - one.score))
      return true
    } catch (error) {
      request.signal?.throwIfAborted()
      notices.push(`The results were not reranked: ${toCroftError(error).message}`)
      return false
    }
  }

  function caveatsOf(vaults: VisibleVault[], shelves: number[]): string[] {
    const { unread } = store.one<{ unread: number }>(
      `SELECT count(*) AS unread FROM sources WHERE due IS NOT NULL AND shelf IN ${among}`,
      JSON.stringify(shelves),
    )
    const labels = store.all<{ name: string; unvalidated: string }>(
      `SELECT name, unvalidated FROM vaults WHERE unvalidated IS NOT NULL AND id IN ${among}`,
      JSON.stringify(vaults.map(({ id }) => id)),
    )
    return [
      ...(unread > 0 ? [`The index has yet to read ${plural(unread, 'item')}.`] : []),
      ...labels.map(({ name, unvalidated }) => `"${name}" may be out of date. ${unvalidated}`),
    ]
  }

  /** In a new home, a turn leaves out all that there is, and need not wait for the worker to start. */
  function holdsOnly(shelves: number[], ids: string[]): boolean {
    if (ids.length === 0) return false
    const sql = `SELECT ${knownAs} AS id FROM sources ${withNames} WHERE shelf IN ${among} LIMIT ?`
    const held = store.all<{ id: string }>(sql, JSON.stringify(shelves), ids.length + 1)
    return held.every(({ id }) => ids.includes(id))
  }

  return async (caller, request) => {
    const { query, limit, prefix = false, except = [] } = request
    const { reachable, unavailable } = await partition(
      needs.vaults().visible(caller, request.vault),
    )
    const shelves = shelvesOf(caller, reachable, request.in)
    await indexer.freshen(shelves)

    const notices = caveatsOf(reachable, shelves)
    const wantsMeaning = request.mode !== 'keyword' && query.trim() !== ''
    const readers = wantsMeaning ? readersOf(caller, shelves, notices) : new Map<never, never>()
    const words = { ticket: newId(), query, shelves, limit, prefix, except, now: clock.now() }
    const isEmpty = holdsOnly(shelves, except)
    const [meaning] = await Promise.all([
      probes(readers, request, notices),
      readers.size > 0 && !isEmpty && worker.run('begin', words),
    ])
    const found = isEmpty ? [] : await worker.run('rank', { ...words, meaning })
    const forgotten = caller.agent && needs.forgottenFor(caller)
    const ranked = found.filter(
      ({ hit }) => hit.kind === 'note' || !forgotten?.firstIn(`${hit.title}\n${hit.passage}`),
    )
    const reranked =
      meaning.length > 0 && request.rerank !== false && (await rerank(ranked, request, notices))

    // "Could not search" must never read as "nothing found".
    if (ranked.length === 0 && unavailable[0]) throw unavailable[0].error
    if (found.length === 0) requireFindable(store, shelves)
    return {
      hits: bestOfEach(ranked).slice(0, limit),
      mode: meaning.length > 0 ? 'hybrid' : 'keyword',
      reranked,
      notices,
      unavailable: unavailable.map(({ vault, error }) => ({ vault, error: error.toJSON() })),
    }
  }
}

function bestOfEach(ranked: Ranked[]): RecallHit[] {
  const best = new Map<string, RecallHit>()
  for (const { hit } of ranked) if (!best.has(hit.id)) best.set(hit.id, hit)
  return [...best.values()]
}
