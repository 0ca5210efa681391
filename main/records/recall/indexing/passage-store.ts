import { setImmediate } from 'node:timers/promises'
import type { Store } from '../../../base/store/index.ts'
import { shelfShift, sourceShift, titleOrdinal } from '../shelves.ts'
import { indexable } from '../words.ts'
import type { Passage } from './passages.ts'

export interface Source {
  id: number
  shelf: number
}

/** Passages and their words. Triggers keep the counts, and follow each deletion. */
export interface PassageStore {
  /**
   * Makes these the source's passages, the title first. One that is unchanged keeps its vectors
   * and, unless it names a day, the day on which it was written.
   */
  replace(source: Source, passages: Passage[], writtenOn: number): void
  setTitle(source: Source, title: string, writtenOn: number): void
  append(source: Source, passages: Passage[], writtenOn: number): void
  clear(source: Source): void
  /** A deletion only hides words. This merges the index's segments, which drops them. */
  purge(): Promise<void>
}

type Placed = Passage & { ordinal: number }

const pagesPerMerge = 200

const placedFrom = (first: number, passages: Passage[]): Placed[] =>
  passages.map((passage, index) => ({ ...passage, ordinal: first + index }))

export function createPassageStore(store: Store): PassageStore {
  function insert({ shelf, id }: Source, placed: Placed[], writtenOn: number): void {
    for (const { ordinal, text, day = writtenOn, messageId = null } of placed) {
      store.run(
        'INSERT INTO passages (shelf, source, ordinal, day, message_id, text) VALUES (?, ?, ?, ?, ?, ?)',
        ...[shelf, id, ordinal, day, messageId, text],
      )
    }
    // Apart from the rows: any statement with a trigger makes FTS5 write out a segment.
    for (const { ordinal, text } of placed) {
      store.run(
        `INSERT INTO passage_words (rowid, text)
         VALUES (? << ${shelfShift} | (? << ${sourceShift}) | ?, ?)`,
        ...[shelf, id, ordinal, indexable(text)],
      )
    }
  }

  function remove({ id }: Source, from: number, to = Number.MAX_SAFE_INTEGER): void {
    store.run('DELETE FROM passages WHERE source = ? AND ordinal BETWEEN ? AND ?', id, from, to)
  }

  function isHeld({ id }: Source, { ordinal, text, day }: Placed): boolean {
    const sql = 'SELECT text, day FROM passages WHERE source = ? AND ordinal = ?'
    const held = store.get<{ text: string; day: number }>(sql, id, ordinal)
    return held?.text === text && held.day === (day ?? held.day)
  }

  function overwrite(source: Source, placed: Placed[], writtenOn: number): void {
    for (const { ordinal } of placed) remove(source, ordinal, ordinal)
    insert(source, placed, writtenOn)
  }

  /** Returns whether there was work to do, which FTS5 tells only by how many rows it changed. */
  function merge(pages: number): boolean {
    const changes = () => store.one<{ count: number }>('SELECT total_changes() AS count').count
    const before = changes()
    store.run("INSERT INTO passage_words (passage_words, rank) VALUES ('merge', ?)", BigInt(pages))
    return changes() - before > 1
  }

  return {
    replace(source, passages, writtenOn) {
      const placed = placedFrom(titleOrdinal, passages)
      const isRetitled = !placed.slice(0, 1).every((title) => isHeld(source, title))
      // The first passage is embedded under the title.
      const changed = placed.filter(
        (each) => (isRetitled && each.ordinal <= 1) || !isHeld(source, each),
      )
      remove(source, passages.length)
      overwrite(source, changed, writtenOn)
    },

    setTitle(source, text, writtenOn) {
      const title = { ordinal: titleOrdinal, text }
      if (!isHeld(source, title)) overwrite(source, [title], writtenOn)
    },

    append(source, passages, writtenOn) {
      const sql = 'SELECT coalesce(max(ordinal), 0) + 1 AS next FROM passages WHERE source = ?'
      const { next } = store.one<{ next: number }>(sql, source.id)
      insert(source, placedFrom(next, passages), writtenOn)
    },

    clear: (source) => remove(source, titleOrdinal),

    async purge() {
      // Most of the work is done in steps, between which other calls are answered.
      for (let pages = -pagesPerMerge; merge(pages); pages = pagesPerMerge) await setImmediate()
      store.run("INSERT INTO passage_words (passage_words) VALUES ('optimize')")
    },
  }
}
