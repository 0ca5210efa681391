import { existsSync } from 'node:fs'
import { rm, rmdir } from 'node:fs/promises'
import { type Home, replacedPartsOf } from '../../base/home/index.ts'
import { tryLockHome } from '../../base/store/index.ts'
import { type BackupProgress, type BackupSummary, CroftError } from '../../contract/index.ts'
import { findArchive } from './places.ts'
import { createPorter } from './porter.ts'
import { finishRestore, holdsData, prepareRestore } from './restoring.ts'
import { wrappingOf } from './sealing.ts'

interface Restoring {
  path: string
  replace: boolean
  /** Called only for an encrypted backup. */
  askPassphrase(): Promise<string | undefined>
  /** Is given the means to follow and to stop the work, when that begins. */
  watch(work: { progress(): Omit<BackupProgress, 'task'>; stop(): Promise<void> }): void
}

/** Restores without a runtime, since the home may be missing or too damaged to open. */
export async function restoreClosedHome(
  home: Home,
  restoring: Restoring,
): Promise<{ backup: BackupSummary; setAside?: string }> {
  const path = await findArchive(restoring.path)
  const isEncrypted = (await wrappingOf(path)) === 'age'
  const [hadFolder, hadLock] = [existsSync(home.root), existsSync(home.lock)]
  const lock = tryLockHome(home)
  if (!lock) {
    throw new CroftError('busy', `A Croft is running for ${home.root}.`, {
      remedy: 'Quit it first, or restore in its Settings, under Backups.',
    })
  }

  const porter = createPorter()
  try {
    if (existsSync(replacedPartsOf(home))) await finishRestore(home, new Date())
    if (holdsData(home) && !restoring.replace) {
      throw new CroftError('already_exists', `There is a home at ${home.root} already.`, {
        remedy: 'Add --replace to have it set aside, or set CROFT_HOME to a new folder.',
      })
    }

    const passphrase = isEncrypted ? await restoring.askPassphrase() : undefined
    restoring.watch(porter)
    const backup = await prepareRestore(home, { path, passphrase }, porter)
    return { backup, setAside: await finishRestore(home, new Date()) }
  } finally {
    await porter.stop()
    lock.release()
    const isEmpty = !holdsData(home) && !existsSync(home.restoring)
    if (isEmpty && !hadLock) await rm(home.lock, { force: true })
    if (isEmpty && !hadFolder) await rmdir(home.root)
  }
}
