import { existsSync } from 'node:fs'
import { systemCode, toCroftError } from '../../base/failures.ts'
import type { Home } from '../../base/home/index.ts'
import {
  faultOfDatabase,
  openReader,
  openStore,
  type Reader,
  type Store,
} from '../../base/store/index.ts'
import type { BackupSummary } from '../../contract/index.ts'
import { requireCommit } from '../../records/vault/index.ts'
import { takeNewLabels } from '../sync/index.ts'
import { vaultsIn } from './contents.ts'
import { damaged, isInParts } from './format.ts'
import { placeOf } from './places.ts'

type Known = Record<'path' | 'place' | 'at', string> & Record<'encrypted' | 'bytes', number>

/** Proves an unpacked home, brings its format up to date, and cuts its ties to the one that it copies. */
export async function settleIn(
  unpacked: Home,
  backup: BackupSummary,
  replaced: Home,
): Promise<void> {
  let store: Store | undefined
  try {
    const opened = (store = openStore(unpacked))
    const fault = faultOfDatabase(store)
    if (fault !== undefined) throw damaged(`its database is not whole (${fault})`)

    for (const vault of vaultsIn(unpacked, store)) {
      if (!isInParts(vault.as)) throw damaged('its database puts a vault outside the home')
      if (!backup.gaps.includes(vault.name)) await requireCommit(vault, vault.head)
    }

    const itself = { ...backup, place: placeOf(backup.path), encrypted: Number(backup.encrypted) }
    store.transaction(() => cutTies(opened, [itself, ...knownTo(replaced)]))
  } catch (cause) {
    const { code, message } = toCroftError(cause)
    if (code !== 'home_damaged' && code !== 'vault_unavailable') throw cause
    throw damaged(`the home in it does not open (${message})`, cause)
  } finally {
    store?.close()
  }
}

function cutTies(store: Store, known: Known[]): void {
  // A token that was revoked after the backup must not come back to life.
  store.run('DELETE FROM tokens')
  store.run('UPDATE vaults SET git_index_head = NULL')

  takeNewLabels(store)

  // A daily backup knows of those that were deleted to make way for it.
  for (const { path, place } of store.all<Known>("SELECT * FROM backups WHERE kind = 'daily'")) {
    if (existsSync(place) && !existsSync(path))
      store.run('DELETE FROM backups WHERE path = ?', path)
  }

  // The original may still be running, and these archives are its own to delete.
  store.run('UPDATE daily_backups SET stopped = 1')
  store.run('DELETE FROM backups WHERE bytes IS NULL')
  store.run("UPDATE backups SET kind = 'inherited'")
  for (const { path, place, at, encrypted, bytes } of known) {
    store.run(
      `INSERT OR IGNORE INTO backups (path, place, kind, at, encrypted, bytes)
       VALUES (:path, :place, 'inherited', :at, :encrypted, :bytes)`,
      { path, place, at, encrypted, bytes },
    )
  }
}

/** Backups that were made after this one must stay closed to agents. */
function knownTo({ database }: Home): Known[] {
  if (!existsSync(database)) return []

  let reader: Reader | undefined
  try {
    reader = openReader(database)
    return reader.all('SELECT * FROM backups WHERE bytes IS NOT NULL')
  } catch (error) {
    // A database that cannot be read is the usual reason for a restore.
    if (systemCode(error)?.startsWith('SQLITE_')) return []
    throw error
  } finally {
    reader?.close()
  }
}
