import { toCroftError } from '../../base/failures.ts'
import { createBreather } from '../../base/slices.ts'
import type { Access } from './access.ts'
import { isMarkdown } from './note-ids.ts'
import type { HeldEdit, OutsideEdits } from './outside-edits.ts'
import type { VaultParts } from './parts.ts'
import type { Vault } from './registry.ts'
import { isHidden } from './scan.ts'
import { reaching } from './unavailable.ts'
import { isFolderAt, stampAt } from './working-files.ts'

/** Finds outside edits that no write has stumbled on. */
export interface Lookout {
  /** Looks at the whole vault. */
  scan(vault: Vault): Promise<void>
  /** Scans a vault unless that has already succeeded in this run. */
  scanOnce(vault: Vault): Promise<void>
  /** Looks at the files and folders that the system says have changed. */
  lookAt(vault: Vault, paths: string[]): Promise<void>
  release(vault: Vault): void
}

export function createLookout(parts: VaultParts, access: Access, edits: OutsideEdits): Lookout {
  const { registry, notes, worker, home, inbox } = parts
  const scans = new Map<Vault, Promise<void>>()

  /** A turn in the queue for each path, so that writes go on during a long look. */
  async function inspectAll(vault: Vault, paths: Iterable<string>): Promise<void> {
    const breathe = createBreather()
    for (const path of paths) {
      await access.changing(vault, () => edits.inspect(vault, path))
      await breathe()
    }
  }

  async function scan(vault: Vault, prefix = ''): Promise<void> {
    await access.changing(vault, () => Promise.resolve())
    const { folder } = vault.repository
    const request = { database: home.database, vaultId: vault.id, folder, prefix }
    const suspects = await reaching(vault, () => worker.run('scan', request))
    const held = edits.heldPaths(vault).filter((path) => path.startsWith(prefix))
    await inspectAll(vault, new Set([...suspects, ...held]))
  }

  function scanWhole(vault: Vault): Promise<void> {
    const scanning = scan(vault).catch((error: unknown) => {
      scans.delete(vault)
      throw error
    })
    scans.set(vault, scanning)
    return scanning
  }

  function scanOnce(vault: Vault): Promise<void> {
    return scans.get(vault) ?? scanWhole(vault)
  }

  function mayHaveChanged(vault: Vault, path: string): boolean {
    const note = notes.get(vault, path)
    if (!note && (isHidden(path) || !isMarkdown(path))) return false
    if (edits.heldAt(vault, path) !== undefined || note?.stamp === null) return true
    return stampAt(vault.repository, path) !== (note?.stamp ?? null)
  }

  /** A folder that is moved or deleted is reported alone, without its files. */
  function isOrWasFolder(vault: Vault, path: string): boolean {
    return (
      notes.range(vault, `${path}/`, '', 1).length > 0 ||
      edits.heldPaths(vault).some((held) => held.startsWith(`${path}/`)) ||
      (!isHidden(path) && isFolderAt(vault.repository, path))
    )
  }

  inbox.handle<HeldEdit>('held_edit', {
    apply(answered) {
      const vault = registry.byId(answered.payload.vaultId)
      return access.changing(vault, () => edits.apply(vault, answered))
    },

    // Edits made while Croft was closed are in the first list that anyone sees.
    async refresh(caller) {
      const results = await Promise.allSettled(registry.visibleTo(caller).map(scanOnce))
      return results.flatMap((result) =>
        result.status === 'rejected' ? [toCroftError(result.reason).toJSON()] : [],
      )
    },
  })

  return {
    scan: scanWhole,
    scanOnce,
    release: (vault) => void scans.delete(vault),
    async lookAt(vault, paths) {
      const suspects = await access.changing(vault, () =>
        Promise.resolve(paths.filter((path) => mayHaveChanged(vault, path))),
      )
      await inspectAll(vault, suspects)
      for (const path of paths) {
        if (!isMarkdown(path) && isOrWasFolder(vault, path)) await scan(vault, `${path}/`)
      }
    },
  }
}
