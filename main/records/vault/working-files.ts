import { type BigIntStats, lstatSync, readFileSync } from 'node:fs'
import { readFile, rmdir, unlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { makeFolder, replaceFile, syncFolder } from '../../base/durable-files.ts'
import { isMissing, systemCode } from '../../base/failures.ts'
import { limits } from '../../contract/index.ts'
import { makeObject } from './git/objects.ts'
import type { Repository } from './git/repository.ts'

/** What lies at a note's path. `revision` compares with a note's: null means nothing is there. */
export type WorkingFile =
  | { revision: null; bytes: null; stamp: null; fault?: undefined }
  | { revision: string; bytes: Buffer; stamp: string; fault?: undefined }
  /** Something that cannot be a note. Its revision matches no blob. */
  | { revision: string; bytes: null; stamp: string; fault: string }

/** Less than this is read in less time than it takes to hand the job to another thread. */
const smallBytes = 64 * 1024
const absent = { revision: null, bytes: null, stamp: null }

export async function readWorkingFile(repository: Repository, path: string): Promise<WorkingFile> {
  const stats = statInside(repository, path)
  if (!stats || stats.isDirectory()) return absent

  const stamp = stampOf(stats)
  const unusable = (fault: string) => ({ revision: `unusable:${stamp}`, bytes: null, stamp, fault })
  if (!stats.isFile()) return unusable('it is a link or a special file')
  if (stats.size > limits.noteBytes) return unusable('it is larger than a note may be')

  try {
    const file = join(repository.folder, path)
    const bytes = stats.size < smallBytes ? readFileSync(file) : await readFile(file)
    return { revision: makeObject('blob', bytes).id, bytes, stamp }
  } catch (error) {
    if (isMissing(error)) return absent
    throw error
  }
}

/** Changes whenever the file does. Null where there is no file. */
export function stampAt(repository: Repository, path: string): string | null {
  const stats = statInside(repository, path)
  return stats && !stats.isDirectory() ? stampOf(stats) : null
}

export function isFolderAt(repository: Repository, path: string): boolean {
  return statInside(repository, path)?.isDirectory() === true
}

export function stampOf({ size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${size}:${mtimeNs}:${ctimeNs}`
}

/** What keeps a file from being put at this path, such as a link where a folder should be. */
export function obstacleTo(repository: Repository, path: string): string | undefined {
  for (const folder of foldersOf(path)) {
    const stats = lstat(repository, folder)
    if (!stats) return undefined
    if (!stats.isDirectory()) return `"${folder}" is a file or a link, not a folder`
  }
  return lstat(repository, path)?.isDirectory() ? `"${path}" is a folder` : undefined
}

/** Puts bytes at a path, or with null removes the file and the folders that this empties. */
export async function putWorkingFile(
  repository: Repository,
  path: string,
  bytes: Buffer | null,
): Promise<void> {
  const file = join(repository.folder, path)
  if (bytes === null) {
    await unlink(file)
    await syncFolder(dirname(file))
    await removeEmptyFolders(repository, path)
    return
  }

  const obstacle = obstacleTo(repository, path)
  if (obstacle) throw new Error(obstacle)
  await makeFolder(dirname(file))
  await replaceFile(file, bytes, { stagingFolder: repository.stagingFolder })
}

/** An agent's top folders stay, as the layout that a person sees. */
async function removeEmptyFolders(repository: Repository, path: string): Promise<void> {
  for (const folder of foldersOf(path).slice(1).reverse()) {
    try {
      await rmdir(join(repository.folder, folder))
    } catch (error) {
      if (['ENOTEMPTY', 'EEXIST', 'EBUSY'].includes(systemCode(error) ?? '')) return
      throw error
    }
  }
}

/** "a" and "a/b" for "a/b/c.md". */
export function foldersOf(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))
}

/** Never follows a link, in any part of the path: what lies behind one is not in the vault. */
function statInside(repository: Repository, path: string): BigIntStats | undefined {
  const reachable = foldersOf(path).every((folder) => lstat(repository, folder)?.isDirectory())
  return reachable ? lstat(repository, path) : undefined
}

function lstat(repository: Repository, path: string): BigIntStats | undefined {
  return lstatSync(join(repository.folder, path), { bigint: true, throwIfNoEntry: false })
}
