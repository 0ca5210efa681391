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

const pagesPerMerge = 200

export function createPassageStore(store: Store): PassageStore {
  function insert(source: Source, ordinal: number, passage: Passage, writtenOn: number): void {
    const { text, day = writtenOn, messageId = null } = passage
    const place = [source.shelf, source.id, ordinal]
    store.run(
      'INSERT INTO passages (shelf, source, ordinal, day, message_id, text) VALUES (?, ?, ?, ?, ?, ?)',
      ...[...place, day, messageId, text],
    )
    store.run(
      `INSERT INTO passage_words (rowid, text)
       VALUES (? << ${shelfShift} | (? << ${sourceShift}) | ?, ?)`,
      ...[...place, indexable(text)],
    )
  }

  function remove({ id }: Source, from: number, to = Number.MAX_SAFE_INTEGER): void {
    store.run('DELETE FROM passages WHERE source = ? AND ordinal BETWEEN ? AND ?', id, from, to)
  }

  /** Returns whether it had to be written. */
  function put(source: Source, ordinal: number, passage: Passage, writtenOn: number): boolean {
    const sql = 'SELECT text, day FROM passages WHERE source = ? AND ordinal = ?'
    const held = store.get<{ text: string; day: number }>(sql, source.id, ordinal)
    if (held?.text === passage.text && held.day === (passage.day ?? held.day)) return false

    if (held) remove(source, ordinal, ordinal)
    insert(source, ordinal, passage, writtenOn)
    return true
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
      passages.forEach((passage, ordinal) => {
        const isWritten = put(source, ordinal, passage, writtenOn)
        // The first passage is embedded under the title.
        if (isWritten && ordinal === titleOrdinal) remove(source, 1, 1)
      })
      remove(source, passages.length)
    },

    setTitle: (source, text, writtenOn) => void put(source, titleOrdinal, { text }, writtenOn),

    append(source, passages, writtenOn) {
      const sql = 'SELECT coalesce(max(ordinal), 0) + 1 AS next FROM passages WHERE source = ?'
      const { next } = store.one<{ next: number }>(sql, source.id)
      passages.forEach((passage, index) => insert(source, next + index, passage, writtenOn))
    },

    clear: (source) => remove(source, titleOrdinal),

    async purge() {
      // Most of the work is done in steps, between which other calls are answered.
      for (let pages = -pagesPerMerge; merge(pages); pages = pagesPerMerge) await setImmediate()
      store.run("INSERT INTO passage_words (passage_words) VALUES ('optimize')")
    },
  }
}
