import { existsSync, lstatSync } from 'node:fs'
import { readdir, readFile, rename, rm, rmdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { makeFolder, replaceFile, syncFolder } from '../../base/durable-files.ts'
import { toCroftError, unlessMissing } from '../../base/failures.ts'
import { type Home, replacedPartsOf } from '../../base/home/index.ts'
import { type BackupSummary, CroftError } from '../../contract/index.ts'
import { parts } from './format.ts'
import type { Porter } from './porter.ts'
import type { Source } from './sealing.ts'

// The name of the unpacked home says how far a restore has come, and each step is one rename:
// `unpacking` is thrown away after a crash, `ready` waits for a start, and `placing` is finished.
// The home's own folder never moves, since the lock and the window's data are open in it.

const stageOf = (home: Home, stage: 'unpacking' | 'ready' | 'placing') =>
  join(home.restoring, stage)
const summaryOf = (home: Home) => join(home.restoring, 'backup.json')

/** Downloaded models stay where they are. */
const replacedNames = [
  ...parts,
  'croft.db-wal',
  'croft.db-shm',
  'audit-head.json',
  'snapshots',
  'wall',
  'croft.log',
  'croft.log.1',
]

export function holdsData(home: Home): boolean {
  return parts.some((name) => existsSync(join(home.root, name)))
}

/** Verifies and unpacks a backup beside the home's data, which it does not touch. */
export async function prepareRestore(
  home: Home,
  source: Source,
  porter: Porter,
): Promise<BackupSummary> {
  await dropRestore(home)
  try {
    const into = stageOf(home, 'unpacking')
    const backup = await porter.run('unpack', { source, into, home })
    await replaceFile(summaryOf(home), JSON.stringify(backup), { mode: 0o600 })
    await move(into, stageOf(home, 'ready'))
    return backup
  } catch (error) {
    await dropRestore(home)
    throw error
  }
}

export async function waitingRestore(home: Home): Promise<BackupSummary | null> {
  const text =
    existsSync(stageOf(home, 'ready')) && (await unlessMissing(readFile(summaryOf(home), 'utf8')))
  return text ? (JSON.parse(text) as BackupSummary) : null
}

/** Never call it between the start and the end of `finishRestore`. */
export async function dropRestore(home: Home): Promise<void> {
  // A crash must not leave half of a home under the name of a whole one.
  await unlessMissing(move(stageOf(home, 'ready'), stageOf(home, 'unpacking')))
  await rm(home.restoring, { recursive: true, force: true })
}

/**
 * Puts a prepared restore in place, if there is one, and says where the earlier data went. The
 * caller holds the home's lock and has not opened its database.
 */
export async function finishRestore(home: Home, now: Date): Promise<string | undefined> {
  if (!existsSync(home.restoring)) return undefined
  const [ready, placing, replaced] = [
    stageOf(home, 'ready'),
    stageOf(home, 'placing'),
    replacedPartsOf(home),
  ]

  try {
    if (existsSync(ready)) {
      await makeFolder(replaced, 0o700)
      await moveAll(replacedNames, home.root, replaced)
      await move(ready, placing)
    }
    if (existsSync(placing)) await moveAll(await readdir(placing), placing, home.root)

    const setAside = existsSync(replaced) ? await keep(replaced, home, now) : undefined
    await dropRestore(home)
    return setAside
  } catch (cause) {
    const { code, message } = toCroftError(cause)
    throw new CroftError(code, `A restore could not be put in place. ${message}`, {
      remedy: `Mend that, and the next start finishes it. Nothing is lost: leave ${home.restoring} as it is.`,
      cause,
    })
  }
}

export async function homesSetAside(home: Home): Promise<{ path: string; at: string }[]> {
  const names = (await unlessMissing(readdir(home.setAside))) ?? []
  return names
    .filter((name) => /^\d{4}-\d\d-\d\dT[\d.-]+Z$/.test(name))
    .map((name) => ({
      path: join(home.setAside, name),
      at: name.replace(/T(\d\d)-(\d\d)-/, 'T$1:$2:'),
    }))
}

async function keep(replaced: string, home: Home, now: Date): Promise<string | undefined> {
  if ((await readdir(replaced)).length === 0) {
    await rmdir(replaced)
    return undefined
  }
  const place = join(home.setAside, now.toISOString().replaceAll(':', '-'))
  await makeFolder(home.setAside, 0o700)
  await move(replaced, place)
  return place
}

async function moveAll(names: string[], from: string, to: string): Promise<void> {
  for (const name of names) {
    if (lstatSync(join(from, name), { throwIfNoEntry: false }))
      await move(join(from, name), join(to, name))
  }
}

async function move(from: string, to: string): Promise<void> {
  await rename(from, to)
  await Promise.all([syncFolder(dirname(to)), syncFolder(dirname(from))])
}
