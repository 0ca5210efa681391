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
  isAdult,
  type Parsed,
  type Vouching,
} from '../../contract/index.ts'
import {
  announceItem,
  type Card,
  closeItem,
  createItems,
  type ItemRow,
  type Items,
  selectItems,
} from './items.ts'

export type { Question } from './items.ts'

export interface Answered<Payload> {
  payload: Payload
  /** The revision of the subject that the person saw. */
  revision: string
  answer: InboxAnswer
  note: string | null
  /** What the person wrote, with the answer `edit`. */
  text?: string
  /** The id of the wider yes that was chosen. */
  grant: string | null
  /** Who answered. For a child's or a guest's item, that may be an adult. */
  person: Caller
}

/** What the feature that owns a kind of item does for the inbox. */
export interface KindOwner<Payload> {
  /**
   * Carries out an answer. After a crash it is called again, so it must notice work already done.
   * If it fails, the item opens again.
   */
  apply(answered: Answered<Payload>): Promise<void>
  /** True if what a crash left of an answer must not hold up a start. The item then opens again. */
  isTooSlowToResume?(payload: Payload): boolean
  /** Brings its items up to date before a list. Returns what it could not look at. */
  refresh?(caller: Caller): Promise<Failure[]>
}

export interface Inbox extends Items {
  handlers: Handlers<`inbox.${string}`>
  /** With a prefix, that owner takes only the items whose subjects begin with it. */
  handle<Payload>(kind: InboxKind, owner: KindOwner<Payload>, prefix?: string): void
  /** Applies the answers that a crash left unapplied. */
  recover(): Promise<void>
}

const longestListedDiff = 20_000

interface InboxNeeds extends Foundation {
  callerOf: (personId: string) => Caller
  /** The adult who typed their passcode in someone else's window. */
  vouch: (adult: Vouching) => Promise<Caller>
}

const isInTheirInbox = `
  (person_id = :person OR
   (:isAdult AND needs_adult AND person_id IN (SELECT id FROM people WHERE NOT leaving)))`

const viewer = ({ person }: Caller) => ({
  person: person.id,
  isAdult: Number(isAdult(person.role)),
})

export function createInbox(foundation: InboxNeeds): Inbox {
  const { store, log, callerOf } = foundation
  const owners: { kind: InboxKind; prefix: string; owner: KindOwner<never> }[] = []

  const ownerOf = ({ kind, subject }: ItemRow) =>
    owners
      .filter((each) => each.kind === kind && subject.startsWith(each.prefix))
      .sort((one, other) => other.prefix.length - one.prefix.length)[0]?.owner

  function openItem(caller: Caller, id: string): ItemRow {
    const sql = `${selectItems} WHERE id = :id AND ${isInTheirInbox}`
    const row = store.get<ItemRow>(sql, { id, ...viewer(caller) })
    if (!row) throw new CroftError('not_found', `There is no inbox item "${excerpt(id, 40)}".`)
    if (row.state === 'open') return row

    const fate = row.answer ? `already has the answer "${row.answer}"` : 'was withdrawn or replaced'
    throw new CroftError('already_answered', `That item ${fate}.`)
  }

  /** An adult is shown whose agent asks, and nothing that leads to the conversation. */
  function shownTo({ person }: Caller, row: ItemRow): InboxItem & Card {
    const item = toItem(row)
    if (row.personId === person.id) return item

    const { conversationId: _conversationId, ...card } = item
    return { ...card, person: callerOf(row.personId).person.name }
  }

  async function whoAnswers(input: Parsed<'inbox.answer'>, caller: Caller): Promise<Caller> {
    const row = openItem(caller, input.id)
    checkAnswer(toItem(row), input.answer, input.grant ?? null)
    if ((input.answer === 'edit') !== (input.text !== undefined))
      throw new CroftError(
        'invalid_input',
        'The answer "edit" needs a text, and no other takes one.',
      )
    if (input.adult && !row.needsAdult)
      throw new CroftError('invalid_input', 'That item needs no adult.')

    const person = input.adult ? await foundation.vouch(input.adult) : caller
    requireStanding(row, input.answer, person)
    return person
  }

  async function apply(row: ItemRow, answer: InboxAnswer): Promise<void> {
    try {
      const owner = ownerOf(row)
      if (!owner) throw new Error(`nothing handles inbox items of the kind "${row.kind}"`)
      const person = callerOf(row.answeredBy ?? row.personId)
      requireStanding(row, answer, person)

      const payload = JSON.parse(row.payload) as { answerText?: string } | null
      await owner.apply({
        payload: payload as never,
        text: payload?.answerText,
        revision: row.revision,
        answer,
        note: row.note,
        grant: row.grant,
        person,
      })
    } catch (error) {
      reopen(row)
      throw error
    }
    closeItem(foundation, row, 'applied')
  }

  function reopen(row: ItemRow): void {
    store.transaction(() => {
      const unanswered = 'answer = NULL, note = NULL, grant_offer = NULL, answered_by = NULL'
      // The text of an edit that failed must not ride along with the next answer.
      const unedited = "payload = json_remove(payload, '$.answerText')"
      store.run(`UPDATE inbox_items SET ${unanswered}, ${unedited} WHERE id = ?`, row.id)
      // Ignored where a newer question has taken the subject meanwhile.
      const sql = "UPDATE OR IGNORE inbox_items SET state = 'open' WHERE id = ?"
      if (store.run(sql, row.id) === 0) closeItem(foundation, row, 'withdrawn')
      else announceItem(foundation, row)
    })
  }

  return {
    ...createItems(foundation),

    handle: (kind, owner, prefix = '') => void owners.push({ kind, prefix, owner }),

    async recover() {
      for (const row of store.all<ItemRow>(`${selectItems} WHERE state = 'answered'`)) {
        if (row.answer === null) continue
        if (ownerOf(row)?.isTooSlowToResume?.(JSON.parse(row.payload) as never)) {
          reopen(row)
          continue
        }
        // A failure reopens the item, so the person is asked again and meets the cause then.
        await apply(row, row.answer).catch((error: unknown) =>
          log.failure(`applying an answer to a ${row.kind}`, error),
        )
      }
    },

    handlers: {
      async 'inbox.list'({ limit, cursor }, caller) {
        const after = Number(readCursor(cursor) ?? 0)
        const refreshes = owners.flatMap(({ owner }) => owner.refresh?.(caller) ?? [])
        const unchecked = (await Promise.all(refreshes)).flat()

        const open = `WHERE state = 'open' AND ${isInTheirInbox}`
        const sql = `${selectItems} ${open} AND number > :after ORDER BY number LIMIT :limit`
        const found = store.all<ItemRow>(sql, { ...viewer(caller), after, limit: limit + 1 })
        const { rows, next } = pageOf(found, limit, ({ number }) => number)
        const countSql = `SELECT count(*) AS total FROM inbox_items ${open}`
        const { total } = store.one<{ total: number }>(countSql, viewer(caller))
        return { items: rows.map((row) => shortened(shownTo(caller, row))), total, next, unchecked }
      },

      'inbox.read': ({ id }, caller) => shownTo(caller, openItem(caller, id)),

      async 'inbox.answer'(input, caller) {
        const { id, answer, note = null, grant = null } = input
        const answeredBy = (await whoAnswers(input, caller)).person.id

        // Another answer may have come while a passcode was being checked.
        const row = openItem(caller, id)
        // A text is kept in the payload, so that it goes when the item closes.
        const payload =
          input.text === undefined
            ? row.payload
            : JSON.stringify({ ...(JSON.parse(row.payload) as object), answerText: input.text })
        store.run(
          `UPDATE inbox_items SET state = 'answered', answer = :answer, note = :note,
             grant_offer = :grant, answered_by = :answeredBy, payload = :payload
           WHERE id = :id`,
          { id, answer, note, grant, answeredBy, payload },
        )
        await apply({ ...row, note, grant, answeredBy, payload }, answer)
        return {}
      },
    },
  }
}

function requireStanding(row: ItemRow, answer: InboxAnswer, { person }: Caller): void {
  if (!row.needsAdult || answer === 'deny' || isAdult(person.role)) return

  throw new CroftError('forbidden', 'Only an adult can allow this.', {
    remedy: 'An adult can type their passcode on the card, or answer from their own inbox.',
  })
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

function toItem({ id, kind, at, card, needsAdult }: ItemRow): InboxItem & Card {
  return { id, kind, ...(JSON.parse(card) as Card), at, ...(needsAdult && { needsAdult: true }) }
}

function shortened({ input: _input, texts: _texts, ...item }: InboxItem & Card): InboxItem {
  if (item.diff === undefined || item.diff.length <= longestListedDiff) return item
  return {
    ...item,
    diff: item.diff.slice(0, longestListedDiff).toWellFormed(),
    diffShortened: true,
  }
}
