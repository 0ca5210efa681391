import { toCroftError } from '../../base/failures.ts'
import type { Failure, Message, RecallHit } from '../../contract/index.ts'
import type { Actor } from '../../guards/pipeline/index.ts'
import type { Conversations } from '../../records/conversations/index.ts'
import type { Recall } from '../../records/recall/index.ts'
import { queriesFor } from './recall-queries.ts'

export interface Recollection {
  /** Best first. */
  hits: RecallHit[]
  /** Why all of memory, or a part of it, could not be searched. */
  failure?: Failure
}

export interface Cue {
  actor: Actor
  stored: Message[]
  /** The notes that the prompt carries whole. */
  carried: string[]
}

/** Searches once for each new message, and after that only takes away what no longer holds. */
export type Recaller = (cue: Cue) => Promise<Recollection>

export interface RecallingNeeds {
  recall: Pick<Recall, 'search' | 'stillHeld'>
  conversations: Pick<Conversations, 'errandOf'>
}

const defaults = {
  passages: 5,
  /** How long a reply waits for the embedding and reranking models. Then keywords have to do. */
  patienceMs: 8000,
}

export function createRecaller(
  { recall, conversations }: RecallingNeeds,
  conversationId: string,
  signal?: AbortSignal,
): Recaller {
  let last: (Recollection & { messageId: string | undefined }) | undefined

  async function searchFor(query: string, { actor, carried }: Cue, patience: AbortSignal) {
    const request = {
      query,
      in: 'all' as const,
      limit: defaults.passages,
      except: [conversationId, ...carried],
      // The guest builder tells nothing of the household.
      vault: actor.agent.promptBuilder === 'guest' ? actor.agent.vault : undefined,
    }
    try {
      const either = AbortSignal.any(signal ? [signal, patience] : [patience])
      return await recall.search(actor.caller, { ...request, signal: either })
    } catch (error) {
      if (signal?.aborted || !patience.aborted) throw error
      return recall.search(actor.caller, { ...request, mode: 'keyword', signal })
    }
  }

  async function search(cue: Cue): Promise<Recollection> {
    const patience = AbortSignal.timeout(defaults.patienceMs)
    const found = await Promise.all(
      queriesFor(cue.stored).map((query) => searchFor(query, cue, patience)),
    )
    return {
      hits: inTurns(found.map(({ hits }) => hits)).slice(0, defaults.passages),
      failure: found[0]?.unavailable[0]?.error,
    }
  }

  function failed(error: unknown): Recollection {
    signal?.throwIfAborted()
    return { hits: [], failure: toCroftError(error).toJSON() }
  }

  return async (cue) => {
    // A workflow's step is to depend on its own prompt, and it may be a sealed grader.
    if (!mayRecall(cue.actor) || conversations.errandOf(conversationId)) return { hits: [] }

    const messageId = cue.stored.findLast(({ role, queued }) => role === 'user' && !queued)?.id
    if (!last || last.messageId !== messageId) {
      last = { messageId, ...(await search(cue).catch(failed)) }
    }

    const hits = recall.stillHeld(cue.actor.caller, last.hits)
    return { hits: hits.filter(({ id }) => !cue.carried.includes(id)), failure: last.failure }
  }
}

/** Read admits an agent's reads of its memory. A guest needs no toggle for its own. */
function mayRecall({ agent }: Actor): boolean {
  return agent.recall && (agent.tools.Read || agent.standing === 'guest')
}

/** The best of each list, then the second of each, and so on, with no source twice. */
function inTurns(lists: RecallHit[][]): RecallHit[] {
  const merged = lists
    .flatMap((hits) => hits.map((hit, rank) => ({ hit, rank })))
    .sort((one, other) => one.rank - other.rank)
    .map(({ hit }) => hit)
  return merged.filter((hit, index) => merged.findIndex(({ id }) => id === hit.id) === index)
}
