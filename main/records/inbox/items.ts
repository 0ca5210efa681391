import type { Foundation } from '../../base/foundation.ts'
import { newId } from '../../base/ids.ts'
import type { InboxAnswer, InboxItem, InboxKind } from '../../contract/index.ts'

/** What a person is shown. */
export type Card = Omit<
  InboxItem,
  'id' | 'kind' | 'at' | 'diffShortened' | 'needsAdult' | 'person'
> & { input?: unknown }

export interface Question {
  kind: InboxKind
  /** The addressee. */
  personId: string
  /** Only an adult can say yes to it, and every adult is asked too. */
  needsAdult?: boolean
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
  subject: string
  revision: string
  /** `answered` lasts only while the answer is being applied. */
  state: 'open' | 'answered' | 'applied' | 'withdrawn'
  card: string
  payload: string
  answer: InboxAnswer | null
  note: string | null
  grant: string | null
  needsAdult: number
  /** The id of the person who gave the answer. */
  answeredBy: string | null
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
  SELECT number, id, kind, person_id AS personId, subject, subject_revision AS revision, state,
         card, payload, answer, note, grant_offer AS grant, created_at AS at,
         needs_adult AS needsAdult, answered_by AS answeredBy
  FROM inbox_items`

type Addressed = Pick<ItemRow, 'personId' | 'needsAdult'>

/** Tells everyone in whose inbox the item is. */
export function announceItem({ store, events }: Foundation, item: Addressed): void {
  const sql = "SELECT id FROM people WHERE id = ? OR (? AND role IN ('owner', 'adult'))"
  for (const { id } of store.all<{ id: string }>(sql, item.personId, item.needsAdult))
    events.record(id, { type: 'inbox.changed' })
}

export function closeItem(
  foundation: Foundation,
  item: Addressed & { id: string },
  state: 'applied' | 'withdrawn',
): void {
  const { store } = foundation
  store.transaction(() => {
    store.run(
      'UPDATE inbox_items SET state = ?, card = NULL, payload = NULL WHERE id = ?',
      state,
      item.id,
    )
    announceItem(foundation, item)
  })
}

export function createItems(foundation: Foundation): Items {
  const { store, clock } = foundation

  function find(kind: InboxKind, subject: string) {
    return store.get<Addressed & Pick<ItemRow, 'id' | 'revision'>>(
      `SELECT id, person_id AS personId, subject_revision AS revision, needs_adult AS needsAdult
       FROM inbox_items WHERE kind = ? AND subject = ? AND state = 'open'`,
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

        const [id, needsAdult] = [newId(), Number(question.needsAdult ?? false)]
        store.run(
          `INSERT INTO inbox_items
             (id, kind, person_id, subject, subject_revision, state, card, payload, created_at,
              needs_adult)
           VALUES (:id, :kind, :personId, :subject, :revision, 'open', :card, :payload, :at,
                   :needsAdult)`,
          {
            ...question,
            id,
            needsAdult,
            card: JSON.stringify(card),
            payload: JSON.stringify(payload),
            at: clock.now().toISOString(),
          },
        )
        announceItem(foundation, { personId: question.personId, needsAdult })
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
