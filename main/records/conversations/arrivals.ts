import type { Store } from '../../base/store/index.ts'
import { newId } from '../../base/ids.ts'
import type { Thread } from './messages.ts'

/** A message that was said elsewhere, at its own time. */
export interface ArrivingMessage {
  role: 'user' | 'assistant'
  /** As JSON, so that the main thread need not write it. */
  blocks: string
  at: string
}

/** Stores conversations that were held elsewhere. It announces nothing, as they come in thousands. */
export interface Arrivals {
  create(owner: Omit<Thread, 'id'>, title: string, createdAt: string): string
  /** Returns false if the conversation is gone. */
  append(id: string, message: ArrivingMessage): boolean
  /** Never moves it back. */
  touch(id: string, at: string): void
  /** Undefined once it is deleted. `messages` counts the queued ones too. */
  standing(id: string): { title: string; messages: number; hasTurns: boolean } | undefined
  /** Keeps only its first messages. With none to keep, the conversation goes. */
  cut(id: string, kept: number): void
}

export function createArrivals(store: Store): Arrivals {
  return {
    create({ personId, agentId }, title, at) {
      const id = newId()
      const sql = 'INSERT INTO conversations VALUES (:id, :personId, :agentId, :title, :at, :at)'
      store.run(sql, { id, personId, agentId, title, at })
      return id
    },

    append(thread, { role, blocks, at }) {
      // In one statement, SQLite would build a temporary table for each message.
      const next = store.get<{ position: number }>(
        `SELECT (SELECT coalesce(max(position), 0) + 1 FROM messages WHERE conversation_id = :thread)
           AS position FROM conversations WHERE id = :thread`,
        { thread },
      )
      if (!next) return false

      store.run(
        `INSERT INTO messages (id, conversation_id, position, role, blocks, details, created_at)
         VALUES (?, ?, ?, ?, ?, '{}', ?)`,
        ...[newId(), thread, next.position, role, blocks, at],
      )
      return true
    },

    touch(id, at) {
      store.run('UPDATE conversations SET updated_at = max(updated_at, ?) WHERE id = ?', at, id)
    },

    standing(id) {
      const row = store.get<{ title: string; messages: number; hasTurns: number }>(
        `SELECT coalesce(title, '') AS title,
                (SELECT count(*) FROM messages WHERE conversation_id = :id) AS messages,
                EXISTS (SELECT 1 FROM turns WHERE conversation_id = :id) AS hasTurns
         FROM conversations WHERE id = :id`,
        { id },
      )
      return row && { ...row, hasTurns: row.hasTurns === 1 }
    },

    cut(id, kept) {
      if (kept === 0) return void store.run('DELETE FROM conversations WHERE id = ?', id)

      store.run('DELETE FROM messages WHERE conversation_id = ? AND position > ?', id, kept)
      store.run(
        `UPDATE conversations
         SET updated_at = (SELECT max(created_at) FROM messages WHERE conversation_id = :id)
         WHERE id = :id`,
        { id },
      )
    },
  }
}
