import { constants, type Stats } from 'node:fs'
import { type FileHandle, lstat, open } from 'node:fs/promises'
import { systemCode, toCroftError, unlessMissing } from '../../../base/failures.ts'
import { CroftError } from '../../../contract/index.ts'
import { realLocation } from '../../../guards/fences/index.ts'
import { isOpenAt } from './held-places.ts'
import type { Location } from './locations.ts'

/** Whatever is swapped in for a file, opening it neither follows a link nor waits on a pipe. */
export const readSafely = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK

export interface OpenFile {
  handle: FileHandle
  stats: Stats
}

/** Fails unless the location that the fence passed is still a real one, with no link on its way. */
export async function confirm({ path, name, fault }: Location): Promise<void> {
  if (fault) throw fault
  if ((await realLocation(path)) !== path) throw swapped(name)
}

/** Opens a regular file at exactly this location. Undefined where there is none. */
export async function openFile(location: Location): Promise<OpenFile | undefined> {
  await confirm(location)
  const seen = await unlessMissing(lstat(location.path))
  if (!seen) return undefined
  if (!seen.isFile()) throw notAFile(location.name, seen)

  const handle = await open(location.path, readSafely)
  try {
    const stats = await handle.stat()
    if (!stats.isFile() || !isOpenAt(handle.fd, location.path)) throw swapped(location.name)
    return { handle, stats }
  } catch (error) {
    await handle.close()
    throw error
  }
}

export function noSuchFile(name: string): CroftError {
  return new CroftError('not_found', `There is no file "${name}".`, {
    remedy: 'Relative paths start at your workspace. Glob finds files by name.',
  })
}

export function notAFile(name: string, stats: Stats): CroftError {
  if (stats.isDirectory()) {
    return new CroftError('invalid_input', `"${name}" is a folder, not a file.`, {
      remedy: 'Glob with the pattern * lists it.',
    })
  }
  const kind = stats.isFIFO() ? 'named pipe' : stats.isSocket() ? 'socket' : 'device'
  return new CroftError('invalid_input', `"${name}" is a ${kind}, not a file.`)
}

export function swapped(name: string): CroftError {
  const message = `"${name}" was replaced by a link after it was checked, so it was left alone.`
  return new CroftError('fenced', message, { remedy: 'Try again.' })
}

export function stopped(): CroftError {
  return new CroftError('interrupted', 'This was stopped before it finished.')
}

const inTheWay = 'a file stands where one of its folders should be'
const causes: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'its disk is read-only',
  ENAMETOOLONG: 'its name is too long',
  EEXIST: inTheWay,
  ENOTDIR: inTheWay,
}

/** For `catch`: names a failure that the system raised about this file. */
export function failureOf(name: string, doing: 'read' | 'written'): (cause: unknown) => never {
  return (cause) => {
    const why = causes[systemCode(cause) ?? '']
    if (why === undefined) throw toCroftError(cause)
    throw new CroftError('file_error', `"${name}" cannot be ${doing}: ${why}.`, { cause })
  }
}
