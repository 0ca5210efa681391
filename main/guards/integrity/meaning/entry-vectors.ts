import { setTimeout } from 'node:timers/promises'
import { toCroftError } from '../../../base/failures.ts'
import type { CroftError } from '../../../contract/index.ts'
import type { Embedder } from '../../../models/index.ts'
import { quantised, signed } from '../../../records/recall/index.ts'
import type { Entry } from '../entries.ts'
import type { IntegrityNeeds } from '../needs.ts'

type Embeddable = Pick<Entry, 'id' | 'revision' | 'text'>

/** A vector for each entry in force, kept with its note's revision and the model that made it. */
export interface EntryVectors {
  stored(entry: Embeddable, model: Embedder): Int8Array | undefined
  /** Ahead of the background's work, and stored like it. */
  make(entries: Embeddable[], model: Embedder, signal: AbortSignal): Promise<Int8Array[]>
  /** Has those made that are missing, in the background. */
  nudge: () => void
  /** Resolves when that has ended, with what stopped it, if anything did. */
  settle(): Promise<CroftError | undefined>
  idle: () => Promise<void>
  close: () => Promise<void>
}

export const entriesAtOnce = 16
/** Entries often come many at a time, and each pass costs a message and a transaction. */
const gatherMs = 100
const changesAtOnce = 1000

const withNotes = 'governed_entries AS entries JOIN notes ON notes.id = entries.note_id'

export function createEntryVectors({ store, encoders, door, log }: IntegrityNeeds): EntryVectors {
  const closing = new AbortController()
  /** Every entry up to this change has a vector from this model. */
  let reached = { model: '', change: 0 }
  let running: Promise<CroftError | undefined> | undefined

  async function make(
    entries: Embeddable[],
    model: Embedder,
    signal: AbortSignal,
    isUrgent = true,
  ) {
    const texts = entries.map(({ text }) => text)
    const made = await model.embed(texts, isUrgent ? 'query' : 'passage', signal)
    const vectors = made.map(quantised)
    store.unsyncedTransaction(() => {
      // One that was changed or erased meanwhile matches no row.
      for (const [index, { id, revision }] of entries.entries()) {
        store.run(
          `REPLACE INTO entry_vectors SELECT note_id, revision, ?, ? FROM ${withNotes}
           WHERE entries.id = ? AND revision = ?`,
          ...[model.id, vectors[index] ?? null, id, revision],
        )
      }
    })
    return vectors.map(signed)
  }

  /** False once there is nothing more to do. */
  async function step(): Promise<boolean> {
    const model = encoders.likeness()
    if (!model || closing.signal.aborted) return false
    if (reached.model !== model.id) reached = { model: model.id, change: 0 }
    const until = Math.min(reached.change + changesAtOnce, door.entries.counts().changes)
    if (until <= reached.change) return false

    const due = store.all<Embeddable & { change: number }>(
      `SELECT entries.id, revision, entry ->> 'text' AS text, change FROM ${withNotes}
       WHERE change > ? AND change <= ? AND in_force AND NOT EXISTS (
         SELECT 1 FROM entry_vectors AS made
         WHERE made.note_id = notes.id AND made.revision = notes.revision AND model = ?)
       ORDER BY change LIMIT ${entriesAtOnce}`,
      ...[reached.change, until, model.id],
    )
    await (due.length > 0 ? make(due, model, closing.signal, false) : setTimeout())
    reached.change = due[entriesAtOnce - 1]?.change ?? until
    return true
  }

  async function run(): Promise<CroftError | undefined> {
    try {
      await setTimeout(gatherMs, undefined, { signal: closing.signal })
      while (await step());
      return undefined
    } catch (error) {
      if (!closing.signal.aborted) log.failure('embedding governed entries', error)
      return toCroftError(error)
    } finally {
      running = undefined
    }
  }

  function nudge(): void {
    const model = encoders.likeness()
    if (running || !model || closing.signal.aborted) return
    const done = reached.model === model.id ? reached.change : 0
    if (done < door.entries.counts().changes) running = run()
  }
  door.entries.onPut(nudge)
  encoders.onChange(nudge)

  return {
    make,
    nudge,

    async idle() {
      await running
    },

    stored({ id, revision }, model) {
      const row = store.get<{ vector: Uint8Array }>(
        `SELECT vector FROM governed_entries JOIN entry_vectors USING (note_id)
         WHERE id = ? AND revision = ? AND model = ?`,
        ...[id, revision, model.id],
      )
      return row && signed(row.vector)
    },

    async settle() {
      nudge()
      return running
    },

    async close() {
      closing.abort()
      await running
    },
  }
}
