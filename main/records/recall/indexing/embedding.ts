import type { Store } from '../../../base/store/index.ts'
import { CroftError } from '../../../contract/index.ts'
import type { Embedder } from '../../../models/index.ts'
import { among, titleOrdinal } from '../shelves.ts'
import { quantised } from '../vectors.ts'

/** How far a model has read a shelf. */
export interface Embedding {
  id: number
  serial: number
}

const passagesPerStep = 32

export function embeddingOf(store: Store, shelf: number, model: string): Embedding | undefined {
  return store.get('SELECT id, serial FROM embeddings WHERE shelf = ? AND model = ?', shelf, model)
}

/** Counting stops at `most`, so that a search never pays for a long backlog. */
export function countUnembedded(store: Store, shelf: number, model: string, most = -1): number {
  return store.one<{ count: number }>(
    `SELECT count(*) AS count FROM (
       SELECT 1 FROM passages INDEXED BY passages_by_shelf
       WHERE shelf = ? AND ordinal > 0 AND serial > ? LIMIT ?)`,
    shelf,
    embeddingOf(store, shelf, model)?.serial ?? 0,
    most,
  ).count
}

/** Embeds the next few passages of a shelf. Returns whether there were any. */
export async function embedNext(
  store: Store,
  shelf: number,
  embedder: Embedder,
  signal: AbortSignal,
): Promise<boolean> {
  const passages = store.all<{ serial: number; text: string }>(
    `SELECT serial, iif(ordinal > 1, '', (SELECT text || char(10) FROM passages AS title
              WHERE title.source = passages.source AND title.ordinal = ${titleOrdinal})) || text AS text
     FROM passages INDEXED BY passages_by_shelf
     WHERE shelf = ? AND ordinal > 0 AND serial > ? ORDER BY serial LIMIT ${passagesPerStep}`,
    shelf,
    embeddingOf(store, shelf, embedder.id)?.serial ?? 0,
  )
  if (passages.length === 0) return false

  const texts = passages.map(({ text }) => text)
  const vectors = await embedder.embed(texts, 'passage', signal)
  signal.throwIfAborted()

  store.transaction(() => {
    passages.forEach(({ serial }, index) => {
      const vector = vectors[index]
      if (!vector)
        throw new CroftError('provider_bad_reply', `${embedder.title} left a passage out.`)
      keep(store, serial, embedder.id, vector)
    })
  })
  return true
}

/** A passage that was replaced or deleted while the model read it gets no vector. */
function keep(store: Store, serial: number, model: string, vector: Float32Array): void {
  const embedding = store.get<{ id: number }>(
    `INSERT INTO embeddings (shelf, model, serial) SELECT shelf, ?, serial FROM passages WHERE serial = ?
     ON CONFLICT DO UPDATE SET serial = excluded.serial RETURNING id`,
    model,
    serial,
  )
  if (!embedding) return
  store.run('INSERT INTO vectors VALUES (?, ?, ?)', serial, embedding.id, quantised(vector))
}

/** Drops a few of the vectors of models that no longer read this shelf. Returns whether any were. */
export function dropOtherVectors(store: Store, shelf: number, wanted: Embedder[]): boolean {
  const other = store.get<{ id: number }>(
    `SELECT id FROM embeddings WHERE shelf = ? AND model NOT IN ${among}`,
    shelf,
    JSON.stringify(wanted.map(({ id }) => id)),
  )
  if (!other) return false

  store.transaction(() => {
    // From the end, so that what is left is still true if that model is chosen again.
    const cut = store.get<{ serial: number }>(
      'SELECT serial FROM vectors WHERE embedding = ? ORDER BY serial DESC LIMIT 1 OFFSET 2000',
      other.id,
    )
    if (!cut) return store.run('DELETE FROM embeddings WHERE id = ?', other.id)
    store.run('DELETE FROM vectors WHERE embedding = ? AND serial > ?', other.id, cut.serial)
    return store.run('UPDATE embeddings SET serial = ? WHERE id = ?', cut.serial, other.id)
  })
  return true
}
