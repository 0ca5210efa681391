import { existsSync } from 'node:fs'
import { lstat, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { localMinute } from '../../base/clock.ts'
import { syncFolder } from '../../base/durable-files.ts'
import { toCroftError, unlessMissing } from '../../base/failures.ts'
import { newId } from '../../base/ids.ts'
import { type Backup, type BackupSummary, CroftError } from '../../contract/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import type { Porter } from './porter.ts'
import type { Source } from './sealing.ts'

/** The archives that this home has made, and the making of one. */
export interface Shelf {
  /** Newest first. */
  list(): Backup[]
  make(wish: Wish, porter: Porter): Promise<BackupSummary>
  verify(source: Source, porter: Porter): Promise<BackupSummary>
  /** Deletes this home's daily archives in a folder, but for the newest that are whole. */
  prune(folder: string, keep: number): Promise<void>
  /** Removes what a backup that failed or was cut off has left. */
  clearUp(): Promise<void>
}

interface Wish {
  folder: string
  kind: 'manual' | 'daily'
  passphrase?: string
}

type Row = Omit<Backup, 'encrypted' | 'isThere' | 'hasGaps'> & { encrypted: number; gaps: number }

const mostListed = 100
const selectWhole = `SELECT path, kind, at, encrypted, bytes, gaps, verified_at AS verifiedAt, fault
                     FROM backups WHERE bytes IS NOT NULL`
const unfinishedOf = (path: string) => `${path}.unfinished`

export function createShelf({ home, store, door, clock, log }: HouseholdNeeds): Shelf {
  async function clearUp(): Promise<void> {
    await rm(home.backingUp, { recursive: true, force: true })

    for (const { path, place } of store.all<{ path: string; place: string }>(
      'SELECT path, place FROM backups WHERE bytes IS NULL',
    )) {
      // Its drive may be back another time.
      if (!existsSync(place)) continue
      await rm(unfinishedOf(path), { force: true })
      // An archive gets its name only after it has been verified.
      const whole = await unlessMissing(lstat(path))
      if (whole) store.run('UPDATE backups SET bytes = ? WHERE path = ?', whole.size, path)
      else store.run('DELETE FROM backups WHERE path = ?', path)
    }
  }

  const tryToClearUp = () =>
    clearUp().catch((error: unknown) => log.failure('clearing up after a backup', error))

  async function make({ folder, kind, passphrase }: Wish, porter: Porter): Promise<BackupSummary> {
    await tryToClearUp()
    const settled = await door.settleForBackup()
    const at = clock.now()
    const encrypted = passphrase !== undefined
    const name = `croft-backup-${localMinute(at).replace(' ', '-').replace(':', '')}-${newId().slice(0, 6)}`
    const path = join(folder, `${name}.tar.gz${encrypted ? '.age' : ''}`)
    const unfinished = { path: unfinishedOf(path), passphrase }

    const insert = 'INSERT INTO backups (path, place, kind, at, encrypted) VALUES (?, ?, ?, ?, ?)'
    store.run(insert, path, folder, kind, at.toISOString(), Number(encrypted))
    try {
      await porter.run('write', { ...unfinished, home, at, settled })
      const summary = await porter.run('verify', unfinished)
      await rename(unfinished.path, path)
      await syncFolder(folder)

      const update = 'UPDATE backups SET bytes = ?, gaps = ?, verified_at = ? WHERE path = ?'
      store.run(update, summary.bytes, summary.gaps.length, clock.now().toISOString(), path)
      return { ...summary, path }
    } catch (cause) {
      if (toCroftError(cause).code !== 'disk_full') throw cause
      throw new CroftError(
        'disk_full',
        `There is no room for a backup in ${folder}, or for a copy of the database in the home.`,
        {
          remedy: 'Free some space, keep fewer backups, or choose another folder.',
          cause,
        },
      )
    } finally {
      await tryToClearUp()
    }
  }

  return {
    make,
    clearUp: tryToClearUp,

    list: () =>
      store
        .all<Row>(`${selectWhole} ORDER BY at DESC, rowid DESC LIMIT ?`, mostListed)
        .map(({ gaps, ...row }) => ({
          ...row,
          encrypted: row.encrypted === 1,
          hasGaps: gaps > 0,
          isThere: existsSync(row.path),
        })),

    async verify(source, porter) {
      const record = (fault: string | null) =>
        store.run(
          'UPDATE backups SET verified_at = ?, fault = ? WHERE path = ?',
          clock.now().toISOString(),
          fault,
          source.path,
        )
      try {
        const summary = await porter.run('verify', source)
        record(null)
        return summary
      } catch (cause) {
        const { code, message } = toCroftError(cause)
        if (code === 'backup_damaged' || code === 'invalid_input') record(message)
        throw cause
      }
    },

    async prune(folder, keep) {
      let whole = 0
      // In the order of their making, which a wrong clock cannot upset.
      const sql = `${selectWhole} AND kind = 'daily' AND place = ? ORDER BY rowid DESC`
      for (const { path, bytes, gaps, fault } of store.all<Row>(sql, folder)) {
        // Whatever else has come to lie under that name is not Croft's to delete.
        const file = await unlessMissing(lstat(path))
        if (!file?.isFile() || file.size !== bytes) continue

        if (whole < keep) {
          if (gaps === 0 && fault === null) whole++
          continue
        }
        await rm(path)
        store.run('DELETE FROM backups WHERE path = ?', path)
      }
    },
  }
}
