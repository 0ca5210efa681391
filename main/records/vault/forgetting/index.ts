import type { Caller } from '../../../base/caller.ts'
import { createWorker } from '../../../base/workers.ts'
import { CroftError, type ForgottenNote, isAdult } from '../../../contract/index.ts'
import { noteId } from '../note-ids.ts'
import { locate } from '../note-reads.ts'
import type { VaultParts } from '../parts.ts'
import type { Vault } from '../registry.ts'
import { createNoteEraser, type EraserMeans, type Journal } from './note-eraser.ts'
import type { RewritingJobs } from './rewriting.worker.ts'
import { type Target, targetAt } from './target.ts'

/** What people do about notes that they want gone. */
export interface DoorForgetting {
  list(caller: Caller, vault: string): ForgottenNote[]
  allow(caller: Caller, vault: string, id: string): void
  /** The note that erasing this id would erase. */
  survey(caller: Caller, id: string): Promise<Target>
  /** The same, from inside `Journal.begin`. */
  surveyAgain(vaultId: number, path: string): Promise<Target>
  erase(vaultId: number, journal: Journal, stored?: Target): Promise<void>
  /** Removes every object that the head does not reach, as after adopting another history. */
  prune(vault: Vault): Promise<void>
  close(): Promise<void>
}

export function createDoorForgetting(parts: VaultParts, means: EraserMeans): DoorForgetting {
  const { store, registry, forgotten } = parts
  const worker = createWorker<RewritingJobs>('rewriting', import.meta.url, { idleMs: 5000 })
  const eraseNote = createNoteEraser(parts, means, worker)

  return {
    list(caller, name) {
      const vault = registry.find(caller, name)
      const rows = store.all<Omit<ForgottenNote, 'note'> & { path: string | null }>(
        `SELECT id, path, at,
           (SELECT count(*) FROM forgotten_statements WHERE note = forgotten_notes.id) AS statements
         FROM forgotten_notes WHERE vault_id = ? ORDER BY rowid DESC`,
        vault.id,
      )
      return rows.map(({ path, ...row }) => ({ ...row, note: path && noteId(vault.name, path) }))
    },

    allow(caller, name, id) {
      const vault = registry.find(caller, name, 'write')
      requireKeeper(caller, vault, 'allow again what was deleted from')
      store.transaction(() => {
        if (!forgotten.allow(vault, id))
          throw new CroftError('not_found', `That is not forgotten in the vault "${vault.name}".`)
        registry.announce(vault, { type: 'vault.changed', vault: vault.name })
      })
    },

    async survey(caller, id) {
      const { vault, path } = locate(parts, caller, id, 'write')
      requireKeeper(caller, vault, 'erase a note of')
      return means.access.changing(vault, () => targetAt(parts, worker, vault, path))
    },

    surveyAgain: (vaultId, path) => targetAt(parts, worker, registry.byId(vaultId), path),
    erase: (vaultId, journal, stored) => eraseNote(registry.byId(vaultId), journal, stored),
    prune: (vault) =>
      means.upkeep.withoutPacking(vault, () =>
        means.access.changing(vault, async () => {
          const { folder } = vault.repository
          await means.writer.prepareStaging(vault)
          // With nothing to leave out, no commit changes, and each needed object is stored afresh.
          const { kept } = await worker.run('rewrite', {
            folder,
            head: registry.head(vault),
            keys: parts.signing.publicKeys(),
            own: [],
            others: [],
            machineKey: parts.signing.signerOf(null).privateKey,
            agentKeys: new Map(),
          })
          await means.indexKeeper.release(vault)
          await worker.run('sweep', { folder, kept })
          await means.indexKeeper.noteCommit(vault)
        }),
      ),
    close: () => worker.stop(),
  }
}

function requireKeeper({ person }: Caller, { kind }: Vault, doing: string): void {
  if (kind === 'shared' && !isAdult(person.role))
    throw new CroftError('forbidden', `Only an adult can ${doing} the shared vault.`)
}
