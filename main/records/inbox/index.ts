import type { Caller, Handlers } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { pageOf, readCursor } from '../../base/pages.ts'
import { excerpt } from '../../base/text.ts'
import {
  CroftError,
  type Failure,
  type InboxAnswer,
  type InboxItem,
  type InboxKind,
} from '../../contract/index.ts'
import {
  type Card,
  closeItem,
  createItems,
  type ItemRow,
  type Items,
  selectItems,
} from './items.ts'

export interface Answered<Payload> {
  payload: Payload
  /** The revision of the subject that the person saw. */
  revision: string
  answer: InboxAnswer
  note: string | null
  /** The id of the wider yes that was chosen. */
  grant: string | null
  person: Caller
}

/** What the feature that owns a kind of item does for the inbox. */
export interface KindOwner<Payload> {
  /**
   * Carries out an answer. After a crash it is called again, so it must notice work already done.
   * If it fails, the item opens again.
   */
  apply(answered: Answered<Payload>): Promise<void>
  /** Brings its items up to date before a list. Returns what it could not look at. */
  refresh?(caller: Caller): Promise<Failure[]>
}

export interface Inbox extends Items {
  handlers: Handlers<`inbox.${string}`>
  handle<Payload>(kind: InboxKind, owner: KindOwner<Payload>): void
  /** Applies the answers that a crash left unapplied. */
  recover(): Promise<void>
}

const longestListedDiff = 20_000

export function createInbox(foundation: Foundation, callerOf: (personId: string) => Caller): Inbox {
  const { store, events, log } = foundation
  const owners = new Map<InboxKind, KindOwner<never>>()

  function openItem(caller: Caller, id: string): ItemRow {
    const sql = `${selectItems} WHERE id = ? AND person_id = ?`
    const row = store.get<ItemRow>(sql, id, caller.person.id)
    if (!row) throw new CroftError('not_found', `There is no inbox item "${excerpt(id, 40)}".`)
    if (row.state === 'open') return row

    const fate = row.answer ? `already has the answer "${row.answer}"` : 'was withdrawn or replaced'
    throw new CroftError('already_answered', `That item ${fate}.`)
  }

  async function apply(row: ItemRow, answer: InboxAnswer): Promise<void> {
    try {
      const owner = owners.get(row.kind)
      if (!owner) throw new Error(`nothing handles inbox items of the kind "${row.kind}"`)
      const payload = JSON.parse(row.payload) as never
      await owner.apply({
        payload,
        revision: row.revision,
        answer,
        note: row.note,
        grant: row.grant,
        person: callerOf(row.personId),
      })
    } catch (error) {
      reopen(row)
      throw error
    }
    closeItem(foundation, row, 'applied')
  }

  function reopen(row: ItemRow): void {
    store.transaction(() => {
      const unanswered = 'answer = NULL, note = NULL, grant_offer = NULL'
      store.run(`UPDATE inbox_items SET ${unanswered} WHERE id = ?`, row.id)
      // Ignored where a newer question has taken the subject meanwhile.
      const sql = "UPDATE OR IGNORE inbox_items SET state = 'open' WHERE id = ?"
      if (store.run(sql, row.id) === 0) closeItem(foundation, row, 'withdrawn')
      else events.record(row.personId, { type: 'inbox.changed' })
    })
  }

  return {
    ...createItems(foundation),

    handle: (kind, owner) => void owners.set(kind, owner),

    async recover() {
      for (const row of store.all<ItemRow>(`${selectItems} WHERE state = 'answered'`)) {
        if (row.answer === null) continue
        // A failure reopens the item, so the person is asked again and meets the cause then.
        await apply(row, row.answer).catch((error: unknown) =>
          log.failure(`applying an answer to a ${row.kind}`, error),
        )
      }
    },

    handlers: {
      async 'inbox.list'({ limit, cursor }, caller) {
        const after = Number(readCursor(cursor) ?? 0)
        const refreshes = [...owners.values()].flatMap((owner) => owner.refresh?.(caller) ?? [])
        const unchecked = (await Promise.all(refreshes)).flat()

        const open = "WHERE state = 'open' AND person_id = ?"
        const { id } = caller.person
        const sql = `${selectItems} ${open} AND number > ? ORDER BY number LIMIT ?`
        const found = store.all<ItemRow>(sql, id, after, limit + 1)
        const { rows, next } = pageOf(found, limit, ({ number }) => number)
        const countSql = `SELECT count(*) AS total FROM inbox_items ${open}`
        const { total } = store.one<{ total: number }>(countSql, id)
        return { items: rows.map(toItem).map(shortened), total, next, unchecked }
      },

      'inbox.read': ({ id }, caller) => toItem(openItem(caller, id)),

      async 'inbox.answer'({ id, answer, note = null, grant = null }, caller) {
        const row = openItem(caller, id)
        checkAnswer(toItem(row), answer, grant)

        const answered = "state = 'answered', answer = ?, note = ?, grant_offer = ?"
        store.run(`UPDATE inbox_items SET ${answered} WHERE id = ?`, answer, note, grant, id)
        await apply({ ...row, note, grant }, answer)
        return {}
      },
    },
  }
}

function checkAnswer(item: InboxItem, answer: InboxAnswer, grant: string | null): void {
  const { answers, reason, grants = [] } = item
  if (!answers.includes(answer)) {
    throw new CroftError('invalid_input', `That item takes "${answers.join('" or "')}".`, {
      remedy: answers.length === 1 ? reason : undefined,
    })
  }
  if (grant === null) return

  if (answer !== 'allow') throw new CroftError('invalid_input', 'A grant goes only with "allow".')
  if (!grants.some(({ id }) => id === grant)) {
    throw new CroftError('invalid_input', `That item offers no grant "${excerpt(grant, 40)}".`, {
      remedy: `It offers: ${grants.map(({ id }) => id).join(', ') || 'none'}.`,
    })
  }
}

function toItem({ id, kind, at, card }: ItemRow): InboxItem & Card {
  return { id, kind, ...(JSON.parse(card) as Card), at }
}

function shortened({ input: _input, ...item }: InboxItem & Card): InboxItem {
  if (item.diff === undefined || item.diff.length <= longestListedDiff) return item
  return {
    ...item,
    diff: item.diff.slice(0, longestListedDiff).toWellFormed(),
    diffShortened: true,
  }
}
