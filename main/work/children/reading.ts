import type { Caller } from '../../base/caller.ts'
import { pageOf, readCursor } from '../../base/pages.ts'
import { excerpt } from '../../base/text.ts'
import {
  CroftError,
  type Message,
  type Output,
  type Parsed,
  type ReadableMessage,
  spokenText,
} from '../../contract/index.ts'
import { titleFrom } from '../../records/conversations/index.ts'
import type { HouseholdNeeds } from '../needs.ts'

/** What adults may read of a child's conversations: the words said since the child was told so. */
export interface Reading {
  /** A moment after all that the child has said so far, even if the clock has been put back. */
  fromNowOn(child: Caller): string
  list(child: Caller, page: Parsed<'children.conversations'>): Output<'children.conversations'>
  read(child: Caller, id: string): Output<'children.readConversation'>
}

export function createReading(needs: HouseholdNeeds): Reading {
  const { store, clock, conversations, childRules } = needs

  function readableSince({ person }: Caller): string {
    const since = childRules.of(person.id)?.readableSince
    if (since) return since
    throw new CroftError('forbidden', `${person.name}'s conversations are private.`)
  }

  function read(child: Caller, id: string): Output<'children.readConversation'> {
    const since = readableSince(child)
    const sql = 'SELECT 1 FROM conversations WHERE id = ? AND person_id = ?'
    const thread = store.get(sql, id, child.person.id) ? conversations.byId(id) : undefined
    const messages = thread ? readablePart(conversations.messages.of(thread), since) : []

    const [first] = messages
    if (!thread || !first)
      throw new CroftError('not_found', `There is no conversation "${excerpt(id, 40)}".`)

    // The stored title may come from words that were private.
    const { agent, updatedAt } = conversations.describe(thread)
    return { id, title: titleFrom(first.text) || 'A picture', agent, updatedAt, messages }
  }

  return {
    read,

    fromNowOn({ person }) {
      const { latest } = store.one<{ latest: string | null }>(
        `SELECT max(messages.created_at) AS latest
         FROM messages JOIN conversations ON conversations.id = conversation_id WHERE person_id = ?`,
        person.id,
      )
      const afterLatest = latest === null ? 0 : Date.parse(latest) + 1
      return new Date(Math.max(clock.now().getTime(), afterLatest)).toISOString()
    },

    list(child, { limit, cursor }) {
      const [updatedAt = '9', id = ''] = readCursor(cursor)?.split(' ') ?? []
      const found = store.all<{ id: string; updatedAt: string }>(
        `SELECT id, updated_at AS updatedAt FROM conversations
         WHERE person_id = :person AND (updated_at, id) < (:updatedAt, :id) AND EXISTS (
           SELECT 1 FROM messages
           WHERE conversation_id = conversations.id AND role = 'user' AND created_at >= :since
             AND details ->> 'wake' IS NULL)
         ORDER BY updated_at DESC, id DESC LIMIT :limit`,
        { person: child.person.id, since: readableSince(child), updatedAt, id, limit: limit + 1 },
      )
      const { rows, next } = pageOf(found, limit, (row) => `${row.updatedAt} ${row.id}`)
      const listed = rows.map((row) => read(child, row.id))
      return { conversations: listed.map(({ messages: _messages, ...rest }) => rest), next }
    },
  }
}

/**
 * It starts with the child's own words, since a reply before them answers something private. A
 * branch keeps the times of what it copies. Tool calls and reasoning would open the child's memory.
 */
function readablePart(stored: Message[], since: string): ReadableMessage[] {
  const recent = stored.filter(({ at, wake }) => at >= since && !wake)
  const start = recent.findIndex(({ role }) => role === 'user')
  if (start === -1) return []

  return recent.slice(start).flatMap(({ id, role, blocks, at }) => {
    if (role !== 'user' && role !== 'assistant') return []
    const text = spokenText(blocks)
    const images = blocks
      .filter((block) => block.type === 'image')
      .map(({ mediaType, data }) => ({ mediaType, data }))
    return text === '' && images.length === 0 ? [] : { id, role, text, images, at }
  })
}
