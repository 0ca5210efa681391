import type { AgentCaller, Caller, Handlers } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { newId } from '../../base/ids.ts'
import { pageOf, readCursor } from '../../base/pages.ts'
import { excerpt, fold } from '../../base/text.ts'
import { createWorker } from '../../base/workers.ts'
import { type Conversation, CroftError } from '../../contract/index.ts'
import { fileNameFor } from '../vault/index.ts'
import { type Arrivals, createArrivals } from './arrivals.ts'
import { type Errand, errandOf } from './errands.ts'
import { listConversations, selectConversations } from './listing.ts'
import type { ListingJobs } from './listing.worker.ts'
import { toMarkdown } from './markdown.ts'
import { createMessages, type Messages, type Thread } from './messages.ts'
import { createTurnRecords, type TurnRecords } from './turn-records.ts'

export type { Arrivals, ArrivingMessage } from './arrivals.ts'
export { type CostCap, type Errand, isListed } from './errands.ts'
export { toMarkdown } from './markdown.ts'
export {
  eachMessage,
  type Messages,
  type NewMessage,
  type Placed,
  type Thread,
} from './messages.ts'
export type { Turn } from './turn-records.ts'

/** The stored record. Taking turns in it is the job of agent/turns. */
export interface Conversations {
  handlers: Handlers<`conversations.${'create' | 'list' | 'branch' | 'rename' | 'export'}`>
  messages: Messages
  turns: TurnRecords
  arrivals: Arrivals
  /** Another person's conversation is `not_found`. */
  find(caller: Caller, id: string): Thread
  byId(id: string): Thread
  describe(thread: Thread): Conversation
  begin(caller: AgentCaller): Thread
  beginErrand(caller: AgentCaller, title: string, terms: Errand): Thread
  /** Undefined for a conversation that a person began. */
  errandOf(id: string): Errand | undefined
  /** Titles a conversation after its first words, unless it has a title. */
  suggestTitle(thread: Thread, text: string): void
  /** Undefined before it has one, and once it is deleted. */
  titleOf(thread: Thread): string | undefined
  retitle(thread: Thread, title: string): void
  remove(thread: Thread): void
  /** Once the last call has been answered. */
  closeSearch(): Promise<void>
}

const titleCharacters = 60

export function titleFrom(text: string): string {
  return excerpt(text.slice(0, 10 * titleCharacters), titleCharacters)
}

const selectThread =
  'SELECT id, person_id AS personId, agent_id AS agentId FROM conversations WHERE id = ?'

export function createConversations(
  foundation: Foundation,
  narrow: (caller: Caller, agentName: string) => AgentCaller,
): Conversations {
  const { store, events, clock, home } = foundation
  const searcher = createWorker<ListingJobs>('listing', import.meta.url)
  const messages = createMessages(foundation)

  const describe = ({ id }: Thread) =>
    store.one<Conversation>(`${selectConversations} WHERE conversations.id = ?`, id)
  const announce = ({ id, personId }: Thread) =>
    events.record(personId, { type: 'conversation.changed', conversationId: id })

  function find(caller: Caller, id: string): Thread {
    const thread = store.get<Thread>(selectThread, id)
    if (thread?.personId === caller.person.id) return thread
    throw new CroftError('not_found', `There is no conversation "${excerpt(id, 40)}".`)
  }

  function create(personId: string, agentId: string, title: string | null): Thread {
    const thread = { id: newId(), personId, agentId }
    store.transaction(() => {
      store.run('INSERT INTO conversations VALUES (:id, :personId, :agentId, :title, :at, :at)', {
        ...thread,
        title,
        at: clock.now().toISOString(),
      })
      announce(thread)
    })
    return thread
  }

  function change(thread: Thread, sql: string, ...values: string[]): void {
    store.transaction(() => {
      if (store.run(sql, ...values, thread.id) > 0) announce(thread)
    })
  }

  function retitle(thread: Thread, title: string): void {
    change(thread, 'UPDATE conversations SET title = ? WHERE id = ?', title)
  }

  return {
    messages,
    retitle,
    closeSearch: () => searcher.stop(),
    titleOf: ({ id }) =>
      store.get<{ title: string }>(
        'SELECT title FROM conversations WHERE id = ? AND title IS NOT NULL',
        id,
      )?.title,
    turns: createTurnRecords(foundation),
    arrivals: createArrivals(store),
    find,
    describe,
    byId: (id) => store.one(selectThread, id),

    begin: ({ person, agent }) => create(person.id, agent.id, null),
    errandOf: (id) => errandOf(store, id),
    beginErrand: ({ person, agent }, title, terms) =>
      store.transaction(() => {
        const thread = create(person.id, agent.id, title)
        store.run('INSERT INTO errands VALUES (?, ?)', thread.id, JSON.stringify(terms))
        return thread
      }),

    suggestTitle(thread, text) {
      const title = titleFrom(text)
      if (title)
        change(thread, 'UPDATE conversations SET title = ? WHERE id = ? AND title IS NULL', title)
    },

    remove: (thread) =>
      store.transaction(() => {
        // The database takes the conversation's cards out of the inbox.
        const cards =
          "SELECT 1 FROM inbox_items WHERE state = 'open' AND card ->> 'conversationId' = ?"
        if (store.get(cards, thread.id)) events.record(thread.personId, { type: 'inbox.changed' })
        change(thread, 'DELETE FROM conversations WHERE id = ?')
      }),

    handlers: {
      'conversations.create': ({ agent }, caller) =>
        describe(create(caller.person.id, narrow(caller, agent).agent.id, null)),

      async 'conversations.list'({ agent, query = '', limit, cursor }, caller) {
        const [updatedAt = '9', id = ''] = readCursor(cursor)?.split(' ') ?? []
        const listing = {
          person: caller.person.id,
          agent: agent === undefined ? null : narrow(caller, agent).agent.id,
          query: fold(query.trim()),
          updatedAt,
          id,
          limit: limit + 1,
        }
        const found = listing.query
          ? await searcher.run('list', { ...listing, database: home.database })
          : listConversations(store, listing)
        const { rows, next } = pageOf(found, limit, (row) => `${row.updatedAt} ${row.id}`)
        return { conversations: rows, next }
      },

      'conversations.branch'({ id, before }, caller) {
        const source = find(caller, id)
        const title = `${describe(source).title.replace(/ \(branch\)$/, '')} (branch)`
        return store.transaction(() => {
          const branch = create(source.personId, source.agentId, title)
          messages.copy(source, branch, before)
          return describe(branch)
        })
      },

      'conversations.rename'({ id, title }, caller) {
        const thread = find(caller, id)
        retitle(thread, excerpt(title, title.length))
        return describe(thread)
      },

      'conversations.export'({ id }, caller) {
        const thread = find(caller, id)
        const { title, agent } = describe(thread)
        const markdown = toMarkdown(
          { title, agent, person: caller.person.name },
          messages.of(thread),
        )
        return { fileName: `${fileNameFor(title, 'Conversation')}.md`, markdown }
      },
    },
  }
}
