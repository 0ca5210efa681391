import { isUtf8 } from 'node:buffer'
import {
  type BigIntStats,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
} from 'node:fs'
import { isMissing, systemCode } from '../failures.ts'
import { CroftError } from '../../contract/index.ts'
import { enterFolder, inside } from '../held-folders.ts'
import type { Entry } from './tar-writing.ts'

export interface PlannedFolder {
  /** Its path in the archive. */
  as: string
  path: string
  kind: 'vault' | 'workspace' | 'discarded'
}

export interface Choices {
  /** What is not wanted, with all under it, and is not missed either. */
  skips?: (path: string, isFolder: boolean) => boolean
  /** Whether a link goes in as a link. None is ever followed. */
  keepsLink?: (path: string, target: string) => boolean
}

export type LeaveOut = (what: string, why: string) => void

/** `way` is good only until the walk goes on. */
interface Found {
  path: string
  way: Buffer
  stats: BigIntStats
}

const chunkBytes = 256 * 1024
const deepestFolder = 200
const unfinishedInGit = /^vaults\/[^/]+\/\.git\/(croft-staging|croft-packing|.*\.lock)$/

export function* folderEntries(
  folder: PlannedFolder,
  leaveOut: LeaveOut,
  { skips, keepsLink }: Choices = {},
): Generator<Entry> {
  if (!existsSync(folder.path)) {
    if (folder.kind === 'vault') leaveOut(folder.as, 'Its folder is missing. Run croft doctor.')
    return
  }

  // A person may have moved a vault and left a link. No agent can do that.
  const root = Buffer.from(folder.kind === 'vault' ? realpathSync(folder.path) : folder.path)
  let names: Map<string, bigint> | undefined
  const hasNamesElsewhere = (stats: BigIntStats) =>
    stats.nlink > 1n &&
    folder.kind === 'workspace' &&
    (names ??= countNames(root)).get(identityOf(stats)) !== stats.nlink

  for (const { path, way, stats } of walk(root, folder.as, leaveOut, skips)) {
    if (stats.isDirectory()) yield { path: `${path}/`, size: 0, content: [] }
    else if (stats.isSymbolicLink()) yield* linkEntry({ path, way, stats }, leaveOut, keepsLink)
    else if (!stats.isFile()) leaveOut(path, 'It is a pipe, a socket or a device.')
    else if (hasNamesElsewhere(stats)) leaveOut(path, 'It is a hard link to a file elsewhere.')
    else yield* fileEntry({ path, way, stats }, leaveOut)
  }
}

function* walk(
  way: Buffer,
  path: string,
  leaveOut: LeaveOut,
  skips?: Choices['skips'],
  depth = 0,
): Generator<Found> {
  const stats = unlessOutOfReach(path, leaveOut, () => lstatSync(way, { bigint: true }))
  if (!stats || unfinishedInGit.test(path) || skips?.(path, stats.isDirectory())) return
  yield { path, way, stats }
  if (!stats.isDirectory()) return
  if (depth >= deepestFolder) {
    leaveOut(path, `What it holds is over ${deepestFolder} folders deep.`)
    return
  }

  const folder = unlessOutOfReach(path, leaveOut, () => enterFolder(way) ?? swapped())
  if (!folder) return
  try {
    const list = () => readdirSync(folder.way, { encoding: 'buffer' })
    for (const name of inSafeOrder(unlessOutOfReach(path, leaveOut, list) ?? [])) {
      const below = `${path}/${name.toString()}`
      if (isUtf8(name)) yield* walk(inside(folder, name), below, leaveOut, skips, depth + 1)
      else leaveOut(below, 'Its name is not UTF-8.')
    }
  } finally {
    folder.release()
  }
}

/**
 * Git's refs come before its objects, and loose objects before packs. So a history is whole though
 * its vault is written to or packed meanwhile.
 */
function inSafeOrder(names: Buffer[]): Buffer[] {
  const isLast = (name: Buffer) => Number(name.toString() === 'objects')
  return names.sort((one, other) => isLast(one) - isLast(other) || one.compare(other))
}

/** How many names each hard-linked file has under a folder. */
function countNames(root: Buffer): Map<string, bigint> {
  const counts = new Map<string, bigint>()
  for (const { stats } of walk(root, '', () => undefined)) {
    if (!stats.isFile() || stats.nlink === 1n) continue
    counts.set(identityOf(stats), (counts.get(identityOf(stats)) ?? 0n) + 1n)
  }
  return counts
}

function identityOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`
}

function* linkEntry(
  { path, way }: Found,
  leaveOut: LeaveOut,
  keeps: Choices['keepsLink'],
): Generator<Entry> {
  const target = keeps && unlessOutOfReach(path, leaveOut, () => readlinkSync(way))
  if (target !== undefined && keeps?.(path, target)) yield { path, size: 0, content: [], target }
  else leaveOut(path, 'It is a link, and links are not followed.')
}

function* fileEntry({ path, way, stats: seen }: Found, leaveOut: LeaveOut): Generator<Entry> {
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK
  const descriptor = unlessOutOfReach(path, leaveOut, () => openSync(way, flags))
  if (descriptor === undefined) return

  try {
    const stats = fstatSync(descriptor, { bigint: true })
    // Saving a file often replaces it, and the new one is as good, unless it has other names.
    if (!stats.isFile() || (stats.nlink > 1n && identityOf(stats) !== identityOf(seen))) {
      leaveOut(path, swappedAway)
      return
    }

    const size = Number(stats.size)
    const isExecutable = (stats.mode & 0o100n) !== 0n
    yield { path, size, isExecutable, modified: stats.mtime, content: read(descriptor, size, path) }
  } finally {
    closeSync(descriptor)
  }
}

function* read(descriptor: number, size: number, path: string): Generator<Buffer> {
  for (let left = size; left > 0;) {
    const chunk = Buffer.allocUnsafe(Math.min(left, chunkBytes))
    const count = readSync(descriptor, chunk)
    if (count === 0) {
      throw new CroftError('busy', `${path} was cut short while it was being copied.`, {
        remedy: 'Stop what is changing it, and try again.',
      })
    }
    left -= count
    yield chunk.subarray(0, count)
  }
}

const swappedAway = 'Something else took its place while it was being copied.'

function swapped(): never {
  throw Object.assign(new Error(swappedAway), { code: 'ELOOP' })
}

/** What has just been deleted is not missed. Any failure but these ends the walk. */
function unlessOutOfReach<Value>(
  path: string,
  leaveOut: LeaveOut,
  attempt: () => Value,
): Value | undefined {
  try {
    return attempt()
  } catch (error) {
    const code = systemCode(error)
    if (code === 'EACCES' || code === 'EPERM') leaveOut(path, 'Its permissions forbid reading it.')
    else if (code === 'ELOOP' || code === 'ENXIO') leaveOut(path, swappedAway)
    else if (!isMissing(error)) throw error
    return undefined
  }
}
