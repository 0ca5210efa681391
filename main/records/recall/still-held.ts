import type { Caller } from '../../base/caller.ts'
import type { RecallHit } from '../../contract/index.ts'
import type { RecallNeeds } from './needs.ts'

const heldNote = `
  SELECT 1 FROM notes JOIN sources ON note_id = notes.id
  WHERE vault_id = ? AND path = ? AND notes.revision = ?`

/** A conversation that has grown still holds its passage. One that was rewritten may not. */
const heldPassage = `
  SELECT 1 FROM sources JOIN passages ON source = sources.id
  WHERE conversation_id = ? AND due IS NOT 'whole' AND instr(text, ?)`

/** Those of some earlier hits that are unchanged, and that the caller can still see. */
export function stillHeld(needs: RecallNeeds, caller: Caller, hits: RecallHit[]): RecallHit[] {
  if (hits.length === 0) return hits
  const visible = needs.vaults().visible(caller)
  const forgotten = caller.agent && needs.forgottenFor(caller)

  return hits.filter(({ kind, id, vault, revision, title, passage }) => {
    const vaultId = visible.find(({ name }) => name === vault)?.id
    if (vaultId === undefined) return false
    if (kind === 'conversation' && forgotten?.firstIn(`${title}\n${passage}`)) return false

    const row =
      kind === 'note'
        ? needs.store.get(heldNote, vaultId, id.slice(`soul://${vault}/`.length), revision)
        : needs.store.get(heldPassage, id, passage)
    return row !== undefined
  })
}
