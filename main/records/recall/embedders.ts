import type { Caller } from '../../base/caller.ts'
import type { Reader } from '../../base/store/index.ts'
import type { Embedder, Encoders } from '../../models/index.ts'
import { vaultIdOf } from './shelves.ts'

/** Which model reads which words. Nobody's words go to a server that another person chose. */
export interface EmbedderChoice {
  /** The models that keep vectors of a shelf. Only the household's notes can have several. */
  ofShelf(shelf: number): Embedder[]
  /** The models that may be given a caller's query, the preferred one first. */
  ofCaller(caller: Caller): Embedder[]
}

export function createEmbedderChoice(store: Reader, encoders: Encoders): EmbedderChoice {
  function chosenBy(personId: string, agentId: string | null | undefined): Embedder | undefined {
    const chosen = encoders.embedderFor(personId)
    if (chosen?.locality.place !== 'internet' || !agentId) return chosen
    const isLocalOnly = store.get('SELECT 1 FROM agents WHERE id = ? AND local_only', agentId)
    return isLocalOnly ? encoders.localEmbedder() : chosen
  }

  return {
    ofShelf(shelf) {
      const vault = store.get<{ personId: string; agentId: string | null }>(
        'SELECT person_id AS personId, agent_id AS agentId FROM vaults WHERE id = ?',
        vaultIdOf(shelf),
      )
      if (!vault) return []
      if (vault.agentId !== null) return distinct([chosenBy(vault.personId, vault.agentId)])

      const readers = store.all<{ id: string }>("SELECT id FROM people WHERE role != 'guest'")
      return distinct([encoders.localEmbedder(), ...readers.map(({ id }) => chosenBy(id, null))])
    },

    ofCaller: ({ person, agent }) =>
      distinct([chosenBy(person.id, agent?.id), encoders.localEmbedder()]),
  }
}

function distinct(embedders: (Embedder | undefined)[]): Embedder[] {
  const present = embedders.filter((embedder) => embedder !== undefined)
  return [...new Map(present.map((embedder) => [embedder.id, embedder])).values()]
}
