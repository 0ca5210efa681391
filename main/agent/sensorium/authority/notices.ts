import { type Handlers, notSignedIn } from '../../../base/caller.ts'
import type { Foundation } from '../../../base/foundation.ts'
import { pageOf, readCursor } from '../../../base/pages.ts'
import { plural } from '../../../base/text.ts'
import type { SenseNotice } from '../../../contract/index.ts'

export interface NewNotice {
  from: string
  text: string
  isPresence?: boolean
  /** Takes the place of earlier ones with the same words, so that routine does not bury the rest. */
  isRoutine?: boolean
}

/** Words for a person that need no answer. They wait while the person is away. */
export interface Notices {
  handlers: Handlers<`notices.${string}`>
  post(personId: string, notice: NewNotice): 'shown' | 'waiting'
  /** Shows those that have waited, unless they must wait on. */
  release(personId: string): void
  erasePresence(personId: string): void
}

const noticesKept = 500
const mostShownAtOnce = 3

export function createNotices(
  { store, clock, events }: Foundation,
  mustWait: (personId: string) => boolean,
): Notices {
  function show(personId: string, notices: NewNotice[]): void {
    const summary = { from: 'Croft', text: `${plural(notices.length, 'notice')} waited for you.` }
    store.afterCommit(() => {
      for (const { from, text } of notices.length > mostShownAtOnce ? [summary] : notices)
        events.announce(personId, { type: 'notice.shown', from, text })
    })
  }

  const changed = (personId: string) =>
    store.afterCommit(() => events.announce(personId, { type: 'senses.changed' }))

  return {
    post(personId, { from, text, isPresence = false, isRoutine }) {
      const state = mustWait(personId) ? 'waiting' : 'shown'
      store.transaction(() => {
        const earlier = 'DELETE FROM notices WHERE person_id = ? AND sender = ? AND text = ?'
        if (isRoutine) store.run(earlier, personId, from, text)
        store.run(
          'INSERT INTO notices (person_id, at, sender, text, is_presence, state) VALUES (?, ?, ?, ?, ?, ?)',
          ...[personId, clock.now().toISOString(), from, text, Number(isPresence), state],
        )
        store.run(
          `DELETE FROM notices WHERE person_id = :personId AND id <= (SELECT id FROM notices
             WHERE person_id = :personId ORDER BY id DESC LIMIT 1 OFFSET ${noticesKept})`,
          { personId },
        )
        if (state === 'shown') show(personId, [{ from, text }])
        changed(personId)
      })
      return state
    },

    release(personId) {
      const waiting = "person_id = ? AND state = 'waiting'"
      const sql = `SELECT sender AS "from", text FROM notices WHERE ${waiting} ORDER BY id`
      const notices = store.all<NewNotice>(sql, personId)
      if (notices.length === 0 || mustWait(personId)) return
      store.run(`UPDATE notices SET state = 'shown' WHERE ${waiting}`, personId)
      show(personId, notices)
      changed(personId)
    },

    erasePresence: (personId) =>
      void store.run('DELETE FROM notices WHERE person_id = ? AND is_presence', personId),

    handlers: {
      'notices.list'({ limit, cursor }, { person }) {
        const found = store.all<SenseNotice>(
          `SELECT id, at, sender AS "from", text, state FROM notices
           WHERE person_id = ? AND id < ? ORDER BY id DESC LIMIT ?`,
          ...[person.id, Number(readCursor(cursor) ?? Infinity), limit + 1],
        )
        const { rows, next } = pageOf(found, limit, ({ id }) => id)
        const sql = "SELECT count(*) AS unread FROM notices WHERE person_id = ? AND state <> 'read'"
        return { notices: rows, next, ...store.one<{ unread: number }>(sql, person.id) }
      },

      'notices.latest'(_input, visitor) {
        if (!visitor.person && !visitor.atWindow) throw notSignedIn()
        const newest = store.all<{ personId: string; at: string }>(
          `SELECT person_id AS personId, max(at) AS at FROM (
             SELECT person_id, at FROM notices WHERE state = 'shown'
             UNION ALL SELECT person_id, created_at FROM inbox_items WHERE state = 'open')
           WHERE person_id = coalesce(?, person_id) GROUP BY person_id ORDER BY at DESC`,
          visitor.person?.id ?? null,
        )
        return { at: newest.find(({ personId }) => !mustWait(personId))?.at ?? null }
      },

      'notices.markRead'({ id = null }, { person }) {
        const sql = "UPDATE notices SET state = 'read' WHERE person_id = ? AND id = coalesce(?, id)"
        store.run(sql, person.id, id)
        changed(person.id)
        return {}
      },
    },
  }
}
