import { existsSync } from 'node:fs'
import { chmod, copyFile, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { makeFolder, syncFolder } from '../../base/durable-files.ts'
import { toCroftError, unlessMissing } from '../../base/failures.ts'
import { type Home, replacedPartsOf } from '../../base/home/index.ts'
import { damagedPrefix, damageTo, salvageDatabase, tryLockHome } from '../../base/store/index.ts'
import { CroftError, type Repair } from '../../contract/index.ts'
import { searchIndex } from '../../records/recall/index.ts'
import { noteIndexTables } from '../../records/vault/index.ts'

/** A client that misses events reads everything afresh. */
const expendable = [noteIndexTables, ['events']]

const placeOf = (home: Home, name: string) => join(home.snapshots, `${damagedPrefix}${name}.db`)

/**
 * Puts a rebuilt database in the place of a damaged one, which is kept. Undefined if there is
 * nothing to do, or if a Croft is running, whose database cannot be changed under it.
 */
export async function repairClosedDatabase(home: Home, now: Date): Promise<Repair | undefined> {
  const isHome = existsSync(home.database) || existsSync(home.vaults)
  if (!isHome || existsSync(replacedPartsOf(home))) return undefined
  const lock = tryLockHome(home)
  if (!lock) return undefined

  try {
    const rebuilt = placeOf(home, 'rebuilt')
    const wasCutOff = !existsSync(home.database) && existsSync(rebuilt)
    if (!wasCutOff) {
      if (damageTo(home.database) === undefined) return undefined
      await rebuild(home, rebuilt)
    }

    const kept = placeOf(home, String(now.getTime()))
    await swap(home, rebuilt, kept)
    const where = wasCutOff ? home.snapshots : kept
    const detail = `Rebuilt with every record. The damaged file is kept in ${where}.`
    return { subject: 'Database', detail }
  } catch (cause) {
    const { code, message, remedy } = toCroftError(cause)
    const otherwise = `Nothing was changed. Run croft backup restore FILE --replace. With no backup, set CROFT_HOME to a new folder and croft import each folder of ${home.vaults}.`
    throw new CroftError(code, message, {
      remedy: code === 'home_damaged' ? otherwise : remedy,
      cause,
    })
  } finally {
    lock.release()
  }
}

async function rebuild(home: Home, rebuilt: string): Promise<void> {
  if (!existsSync(home.database))
    throw new CroftError('home_damaged', 'The database cannot be rebuilt: it is missing.')

  const [from, to] = [placeOf(home, 'copy'), placeOf(home, 'unfinished')]
  const tidy = async () => {
    for (const ending of ['', '-wal', '-shm', '-journal'])
      for (const path of [from, to]) await rm(path + ending, { force: true })
  }

  await makeFolder(home.snapshots, 0o700)
  await tidy()
  try {
    await copyFile(home.database, from)
    await unlessMissing(copyFile(`${home.database}-wal`, `${from}-wal`))
    salvageDatabase({ from, to, expendable, renewed: searchIndex })

    const damage = damageTo(to)
    if (damage) throw new CroftError('home_damaged', `The rebuilt database is damaged: ${damage}.`)
    await chmod(to, 0o600)
    await rename(to, rebuilt)
    await syncFolder(home.snapshots)
  } finally {
    await tidy()
  }
}

/** The home has no database until the last step, so a crash never leaves one with the wrong journal. */
async function swap(home: Home, rebuilt: string, kept: string): Promise<void> {
  for (const ending of ['', '-wal'])
    await unlessMissing(rename(home.database + ending, kept + ending))
  await rm(`${home.database}-shm`, { force: true })
  await Promise.all([syncFolder(home.snapshots), syncFolder(home.root)])
  await rename(rebuilt, home.database)
  await syncFolder(home.root)
}
