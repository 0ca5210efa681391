import type { Agent, VaultSummary } from '../../../main/contract/index.ts'
import { usePlace } from '../../shell/navigation.ts'
import { splitNoteId } from './note-ids.ts'

/** That of the open note, or else the one last chosen, or else the agent's own. */
export function useCurrentVault(agent: Agent): string {
  return usePlace(({ noteId, vault }) =>
    noteId ? splitNoteId(noteId).vault : (vault ?? agent.vault),
  )
}

export function vaultTitle({ agent }: Pick<VaultSummary, 'agent'>): string {
  return agent === null ? 'Shared memory' : `${agent}’s memory`
}

export function vaultOptions(vaults: VaultSummary[]): { value: string; title: string }[] {
  return vaults.map((vault) => ({ value: vault.name, title: vaultTitle(vault) }))
}
