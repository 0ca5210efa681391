import type { Caller } from '../../base/caller.ts'
import type { VisibleVault } from './needs.ts'
import { shelfOf } from './shelves.ts'

export type Sought = 'notes' | 'conversations' | 'all'

/** A steward may be granted a vault's notes, but never the conversations that were held there. */
export function shelvesOf(caller: Caller, vaults: VisibleVault[], sought: Sought): number[] {
  const isOwn = ({ personId, agentId }: VisibleVault) =>
    personId === caller.person.id && agentId !== null && agentId === (caller.agent?.id ?? agentId)

  return vaults.flatMap((vault) => [
    ...(sought === 'conversations' ? [] : [shelfOf(vault.id, 'note')]),
    ...(sought !== 'notes' && isOwn(vault) ? [shelfOf(vault.id, 'conversation')] : []),
  ])
}

/** Joins a source to what people know it by, as `knownAs`. */
export const withNames = `
  LEFT JOIN notes ON notes.id = sources.note_id
  LEFT JOIN conversations ON conversations.id = sources.conversation_id
  JOIN vaults ON vaults.id = sources.shelf >> 1`

export const knownAs = "coalesce(sources.conversation_id, 'soul://' || vaults.name || '/' || path)"
