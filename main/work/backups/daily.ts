import { existsSync } from 'node:fs'
import { localDay } from '../../base/clock.ts'
import { toCroftError } from '../../base/failures.ts'
import { newId } from '../../base/ids.ts'
import {
  type BackupStatus,
  type BackupSummary,
  CroftError,
  type Failure,
} from '../../contract/index.ts'
import type { KeptSecret } from '../../models/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import type { Porter } from './porter.ts'
import type { Shelf } from './shelf.ts'

export interface Daily {
  status(): BackupStatus['daily']
  isOn(): boolean
  /** An undefined passphrase stays as it was. */
  set(folder: string, keep: number, passphrase: string | null | undefined): Promise<void>
  stop(): Promise<void>
  /** Whether today has no backup yet, and no attempt was made within the last hour. */
  isDue(): boolean
  run(porter: Porter): Promise<BackupSummary>
  /** Leaves an attempt that was cut off by no fault of its own to be made again at once. */
  forgetAttempt(): void
  /** The stored passphrase, if that archive is one of the daily ones. */
  passphraseOf(path: string): Promise<string | undefined>
}

interface Plan {
  folder: string
  keep: number
  entry: string | null
  storage: KeptSecret['storage'] | null
  failure: string | null
  stopped: number
}

const retryMs = 60 * 60_000

const stoppedByRestore: Failure = {
  code: 'interrupted',
  message: 'Daily backups have been off since this home was restored.',
  remedy: 'Set them up again in Settings, under Backups, or with croft backup daily FOLDER.',
}

export function createDaily({ store, clock, log, models }: HouseholdNeeds, shelf: Shelf): Daily {
  let attemptedAt: number | undefined
  /** For when the home's own disk is too full to store it. */
  let unstoredFailure: Failure | undefined

  const planOf = () =>
    store.get<Plan>('SELECT *, secret_entry AS entry, secret_storage AS storage FROM daily_backups')

  /** A restored home shares the keychain's entry with its original, so it neither uses nor removes it. */
  function secretOf(plan: Plan | undefined): KeptSecret | undefined {
    if (!plan?.entry || !plan.storage || plan.stopped) return undefined
    return { entry: plan.entry, storage: plan.storage, owner: 'daily backups' }
  }

  async function passphraseIn(plan: Plan | undefined): Promise<string | undefined> {
    const secret = secretOf(plan)
    const passphrase = secret && (await models.secrets.read(secret))
    if (passphrase !== null) return passphrase
    throw new CroftError(
      'key_damaged',
      'The passphrase of the daily backups is no longer stored.',
      {
        remedy: 'Enter it again in Settings, under Backups.',
      },
    )
  }

  async function forget(secret: KeptSecret | undefined): Promise<void> {
    if (!secret) return
    await models.secrets
      .remove(secret)
      .catch((error: unknown) => log.failure('removing the passphrase of earlier backups', error))
  }

  function record(failure: Failure | undefined): void {
    unstoredFailure = failure
    try {
      store.run('UPDATE daily_backups SET failure = ?', failure ? JSON.stringify(failure) : null)
    } catch (error) {
      log.failure('noting how the daily backup went', error)
    }
  }

  async function backUp(plan: Plan | undefined, porter: Porter): Promise<BackupSummary> {
    if (!plan) throw new CroftError('interrupted', 'Daily backups were switched off.')
    const { folder, keep } = plan
    // Making it anew would fill the empty place where an unplugged drive belongs.
    if (!existsSync(folder)) {
      throw new CroftError('not_found', `The folder for daily backups is not there: ${folder}.`, {
        remedy: 'Plug in its drive, or choose another folder. Croft tries again every hour.',
      })
    }

    const backup = await shelf.make(
      { folder, kind: 'daily', passphrase: await passphraseIn(plan) },
      porter,
    )
    await shelf.prune(folder, keep)
    return backup
  }

  return {
    status() {
      const plan = planOf()
      if (!plan) return null
      const stored = plan.failure === null ? null : (JSON.parse(plan.failure) as Failure)
      const failure = plan.stopped ? stoppedByRestore : (unstoredFailure ?? stored)
      return {
        folder: plan.folder,
        keep: plan.keep,
        encrypted: secretOf(plan) !== undefined,
        failure,
      }
    },

    isOn: () => planOf()?.stopped === 0,

    async set(folder, keep, passphrase) {
      const earlier = secretOf(planOf())
      const entry = `backups-${newId()}`
      const fresh = passphrase
        ? { entry, storage: await models.secrets.write(entry, passphrase) }
        : undefined
      const secret = passphrase === undefined ? earlier : fresh

      store.run(
        'REPLACE INTO daily_backups (id, folder, keep, secret_entry, secret_storage) VALUES (1, ?, ?, ?, ?)',
        folder,
        keep,
        secret?.entry ?? null,
        secret?.storage ?? null,
      )
      unstoredFailure = undefined
      if (secret !== earlier) await forget(earlier)
    },

    async stop() {
      const secret = secretOf(planOf())
      store.run('DELETE FROM daily_backups')
      await forget(secret)
    },

    isDue() {
      const [plan, now] = [planOf(), clock.now()]
      if (!plan || plan.stopped) return false
      if (attemptedAt !== undefined && Math.abs(now.getTime() - attemptedAt) < retryMs) return false

      const last = store.get<{ at: string }>(
        "SELECT at FROM backups WHERE kind = 'daily' AND place = ? AND bytes IS NOT NULL ORDER BY rowid DESC",
        plan.folder,
      )
      return plan.failure !== null || !last || localDay(new Date(last.at)) !== localDay(now)
    },

    async run(porter) {
      attemptedAt = clock.now().getTime()
      try {
        const backup = await backUp(planOf(), porter)
        record(undefined)
        return backup
      } catch (cause) {
        const error = toCroftError(cause)
        if (error.code !== 'interrupted') record(error.toJSON())
        throw error
      }
    },

    forgetAttempt: () => void (attemptedAt = undefined),

    async passphraseOf(path) {
      const isDaily = store.get(
        "SELECT 1 FROM backups WHERE path = ? AND kind = 'daily' AND encrypted",
        path,
      )
      return isDaily ? passphraseIn(planOf()) : undefined
    },
  }
}
