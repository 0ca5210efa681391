import type { Foundation } from '../../base/foundation.ts'
import { newId } from '../../base/ids.ts'
import type { InboxAnswer, InboxItem, InboxKind } from '../../contract/index.ts'

/** What a person is shown. */
export type Card = Omit<InboxItem, 'id' | 'kind' | 'at' | 'diffShortened'> & { input?: unknown }

export interface Question {
  kind: InboxKind
  /** The addressee. */
  personId: string
  /** A subject has one open question at most; a newer one replaces it. */
  subject: string
  /** The state of the subject that an answer is bound to. */
  revision: string
  card: Card
  /** JSON for the feature that applies the answer. */
  payload: unknown
}

export interface ItemRow {
  number: number
  id: string
  kind: InboxKind
  personId: string
  revision: string
  /** `answered` lasts only while the answer is being applied. */
  state: 'open' | 'answered' | 'applied' | 'withdrawn'
  card: string
  payload: string
  answer: InboxAnswer | null
  note: string | null
  grant: string | null
  at: string
}

export interface Items {
  /** Returns the item's id. Asking the same again keeps the open item. */
  ask(question: Question): string
  withdraw(kind: InboxKind, subject: string): void
  find(kind: InboxKind, subject: string): { id: string; revision: string } | undefined
  /** The subjects of the open items that start with a prefix. */
  subjects(kind: InboxKind, prefix: string): string[]
}

export const selectItems = `
  SELECT number, id, kind, person_id AS personId, subject_revision AS revision, state, card,
         payload, answer, note, grant_offer AS grant, created_at AS at
  FROM inbox_items`

export function closeItem(
  { store, events }: Foundation,
  { id, personId }: Pick<ItemRow, 'id' | 'personId'>,
  state: 'applied' | 'withdrawn',
): void {
  store.transaction(() => {
    store.run(
      'UPDATE inbox_items SET state = ?, card = NULL, payload = NULL WHERE id = ?',
      state,
      id,
    )
    events.record(personId, { type: 'inbox.changed' })
  })
}

export function createItems(foundation: Foundation): Items {
  const { store, events, clock } = foundation

  function find(kind: InboxKind, subject: string) {
    return store.get<Pick<ItemRow, 'id' | 'personId' | 'revision'>>(
      `SELECT id, person_id AS personId, subject_revision AS revision FROM inbox_items
       WHERE kind = ? AND subject = ? AND state = 'open'`,
      kind,
      subject,
    )
  }

  return {
    find,

    ask: ({ card, payload, ...question }) =>
      store.transaction(() => {
        const open = find(question.kind, question.subject)
        if (open?.revision === question.revision) return open.id
        if (open) closeItem(foundation, open, 'withdrawn')

        const id = newId()
        store.run(
          `INSERT INTO inbox_items
             (id, kind, person_id, subject, subject_revision, state, card, payload, created_at)
           VALUES (:id, :kind, :personId, :subject, :revision, 'open', :card, :payload, :at)`,
          {
            ...question,
            id,
            card: JSON.stringify(card),
            payload: JSON.stringify(payload),
            at: clock.now().toISOString(),
          },
        )
        events.record(question.personId, { type: 'inbox.changed' })
        return id
      }),

    withdraw(kind, subject) {
      const open = find(kind, subject)
      if (open) closeItem(foundation, open, 'withdrawn')
    },

    subjects: (kind, prefix) =>
      store
        .all<{ subject: string }>(
          `SELECT subject FROM inbox_items
           WHERE kind = ? AND state = 'open' AND subject >= ? AND subject < ?`,
          kind,
          prefix,
          `${prefix}\u{10FFFF}`,
        )
        .map(({ subject }) => subject),
  }
}
