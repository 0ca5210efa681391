import type { RecallHit } from '../../contract/index.ts'
import {
  type Canon,
  entriesOf,
  type RenderedEntries,
  renderEntries,
} from '../../guards/integrity/index.ts'
import { type Door, entryIdOf, parseNoteId } from '../../records/vault/index.ts'
import { bytesInTokens } from './tokens.ts'

const defaults = { share: 0.2, mostTokens: 6000 }

/** What people have decided, within its share of the room. */
export function renderDecided(canons: Canon[], withShared: boolean, room: number): RenderedEntries {
  const told = entriesOf(canons).filter(
    ({ scope, forGuests }) => withShared || scope.kind !== 'household' || forGuests,
  )
  return renderEntries(told, bytesInTokens(Math.min(room * defaults.share, defaults.mostTokens)))
}

/** An entry that was retired, superseded or cannot be read is found by a search, but never volunteered. */
export function isOutOfForce(door: Door, { kind, id }: RecallHit): boolean {
  if (kind !== 'note') return false
  const { vault, path } = parseNoteId(id)
  const row = door.entries.find(entryIdOf(vault, path))
  return row !== undefined && row.entry?.status !== 'in_force'
}
