import { writeGitIndex } from './git/git-index.ts'
import type { VaultParts } from './parts.ts'
import type { Vault } from './registry.ts'

/** Keeps git's own index in step with the accepted head, so that `git status` is clean at rest. */
export interface IndexKeeper {
  /** Call it inside the vault's queue, after each commit. */
  noteCommit(vault: Vault): Promise<void>
  /** Catches up where a crash came between a commit and the index. */
  catchUp(vault: Vault): void
  /** Waits for a write that is under way, and drops one that is due. */
  release(vault: Vault): Promise<void>
  /** Writes every index that is due. */
  flush(): Promise<void>
}

/** Up to this many notes the index is written with each commit; it costs about a millisecond. */
const smallVaultNotes = 200
/** A larger vault's is written once the commits have paused for this long. */
const pauseMs = 300
const lockedRetryMs = 2000

export function createIndexKeeper({ registry, notes, store, log }: VaultParts): IndexKeeper {
  const due = new Map<Vault, NodeJS.Timeout>()
  const writing = new Map<Vault, Promise<void>>()

  function postpone(vault: Vault, delayMs: number): void {
    clearTimeout(due.get(vault))
    due.set(vault, setTimeout(() => void write(vault), delayMs).unref())
  }

  /** Outside the vault's queue, so that a large index never holds up a write. */
  function write(vault: Vault): Promise<void> {
    clearTimeout(due.get(vault))
    due.delete(vault)
    const next = (writing.get(vault) ?? Promise.resolve()).then(() => writeNow(vault))
    writing.set(vault, next)
    return next
  }

  async function writeNow(vault: Vault): Promise<void> {
    try {
      const head = registry.head(vault)
      if (await writeGitIndex(vault.repository, head)) {
        store.run('UPDATE vaults SET git_index_head = ? WHERE id = ?', head, vault.id)
      } else {
        postpone(vault, lockedRetryMs)
      }
    } catch (error) {
      log.failure(`writing git's index in the vault "${vault.name}"`, error)
    }
  }

  return {
    async noteCommit(vault) {
      if (notes.hasMoreThan(vault, smallVaultNotes)) postpone(vault, pauseMs)
      else await write(vault)
    },
    catchUp(vault) {
      const sql = 'SELECT 1 FROM vaults WHERE id = ? AND git_index_head IS NOT head'
      if (store.get(sql, vault.id)) postpone(vault, pauseMs)
    },
    async release(vault) {
      clearTimeout(due.get(vault))
      await writing.get(vault)
      // A write that met git's lock has asked for another.
      clearTimeout(due.get(vault))
      due.delete(vault)
      writing.delete(vault)
    },
    async flush() {
      for (const vault of [...due.keys()]) void write(vault)
      await Promise.all(writing.values())
      for (const timer of due.values()) clearTimeout(timer)
    },
  }
}
