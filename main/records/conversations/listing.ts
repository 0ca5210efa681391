import type { Reader } from '../../base/store/index.ts'
import type { Conversation } from '../../contract/index.ts'
import { isListed } from './errands.ts'

export interface Listing {
  person: string
  agent: string | null
  /** Folded already. Empty keeps all. */
  query: string
  /** With `id`, where the page before ended. */
  updatedAt: string
  id: string
  limit: number
}

export const selectConversations = `
  SELECT conversations.id, coalesce(title, 'New conversation') AS title, agents.name AS agent,
         updated_at AS updatedAt,
         (SELECT state FROM turns WHERE conversation_id = conversations.id
          ORDER BY turns.id DESC LIMIT 1) AS state
  FROM conversations JOIN agents ON agents.id = agent_id`

/** ASCII folds by case alone, so most messages are ruled out without being parsed or folded. */
const mayHoldQuery = 'length(blocks) < octet_length(blocks) OR instr(lower(blocks), :queryInJson)'

const holdsQuery = `
  instr(fold(coalesce(title, '')), :query) OR EXISTS (
    SELECT 1 FROM messages, json_each(blocks) AS block
    WHERE conversation_id = conversations.id AND role IN ('user', 'assistant')
      AND (${mayHoldQuery}) AND details ->> 'wake' IS NULL
      AND block.value ->> 'type' = 'text' AND instr(fold(block.value ->> 'text'), :query))`

/** A query matches within words too, which no index of words can tell, so it may read every message. */
export function listConversations(reader: Reader, listing: Listing): Conversation[] {
  return reader.all<Conversation>(
    `${selectConversations}
     WHERE conversations.person_id = :person AND (:agent IS NULL OR agent_id = :agent)
       AND (updated_at, conversations.id) < (:updatedAt, :id)
       AND (:query = '' OR ${holdsQuery}) AND ${isListed}
     ORDER BY updated_at DESC, conversations.id DESC LIMIT :limit`,
    { ...listing, queryInJson: JSON.stringify(listing.query).slice(1, -1) },
  )
}
