import { toCroftError } from '../../base/failures.ts'
import type { Reader } from '../../base/store/index.ts'
import { repositoryAt } from './git/repository.ts'
import type { Lookout } from './lookout.ts'
import { isMarkdown } from './note-ids.ts'
import type { OutsideEdits } from './outside-edits.ts'
import type { VaultParts } from './parts.ts'
import { isHidden } from './scan.ts'
import { reaching } from './unavailable.ts'

export interface SettledVault {
  name: string
  /** The paths whose working file holds an outside edit. */
  held: string[]
  /** Why the vault cannot be read, if it cannot. */
  fault?: string
}

interface AcceptedNote {
  path: string
  revision: string
  description: string
  bytes: number
}

export async function settleForBackup(
  { registry }: VaultParts,
  { lookout, edits }: { lookout: Lookout; edits: OutsideEdits },
): Promise<SettledVault[]> {
  const settled: SettledVault[] = []
  for (const vault of registry.all()) {
    const fault = await lookout.scan(vault).then(
      () => undefined,
      (error: unknown) => toCroftError(error).message,
    )
    settled.push({ name: vault.name, held: edits.heldPaths(vault), fault })
  }
  return settled
}

/** A vault's notes as that database knows them. They are read from git, where no later write changes them. */
export function acceptedNotes(
  reader: Reader,
  vault: { name: string; folder: string },
): (AcceptedNote & { read: () => Promise<Buffer> })[] {
  const repository = repositoryAt(vault.folder)
  const notes = reader.all<AcceptedNote>(
    `SELECT path, revision, description, bytes FROM notes
     WHERE vault_id = (SELECT id FROM vaults WHERE name = ?) ORDER BY path`,
    vault.name,
  )
  return notes.map((note) => ({
    ...note,
    read: () =>
      reaching({ ...vault, repository }, () => repository.objects.read(note.revision, 'blob')),
  }))
}

/** Whether a working file at this path is a note or an outside edit, and not a person's other file. */
export function isNotePath(path: string): boolean {
  return isMarkdown(path) && !isHidden(path)
}

export async function requireCommit(
  vault: { name: string; folder: string },
  commit: string,
): Promise<void> {
  const repository = repositoryAt(vault.folder)
  await reaching({ ...vault, repository }, () => repository.readCommit(commit))
}
