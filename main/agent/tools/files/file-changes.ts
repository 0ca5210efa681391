import { constants, type Stats } from 'node:fs'
import { access, type FileHandle, lstat, open, rename, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { syncFolder, temporaryPrefix } from '../../../base/durable-files.ts'
import { systemCode, unlessMissing } from '../../../base/failures.ts'
import { newId } from '../../../base/ids.ts'
import { createQueue } from '../../../base/queue.ts'
import { decodeText, plural } from '../../../base/text.ts'
import { addedLines, shortenedDiff, unifiedDiff } from '../../../base/text-diff.ts'
import { CroftError, type ToolToggle } from '../../../contract/index.ts'
import type { ActionOutput, Actor, Plan } from '../../../guards/pipeline/index.ts'
import { binaryFile, encodeText, isBinary, withoutMark } from './file-contents.ts'
import { holdOrMakeFolder } from './held-places.ts'
import { fileLimits, inMegabytes } from './limits.ts'
import { startOf } from './line-stream.ts'
import { locate, type Location } from './locations.ts'
import { confirm, failureOf, openFile, stopped, swapped } from './open-file.ts'

/** What a file should become, and what to tell the model once it has. */
export interface Revised {
  bytes: Buffer
  report: string
}

export interface FileChange {
  toggle: ToolToggle
  verb: string
  path: string
  /** The text that it brings. */
  words: string
  /** Runs for the preview and again for the write. `bytes` is undefined for a new file. */
  revise: (bytes: Buffer | undefined, name: string) => Revised
}

export interface FileChanges {
  plan(change: FileChange, actor: Actor): Promise<Plan>
  drained(): Promise<void>
}

export function createFileChanges(): FileChanges {
  // One queue for all files, since two spellings of a file that is not there yet may be one file.
  const queue = createQueue()

  return {
    async plan({ toggle, verb, path, words, revise }, actor) {
      const location = await locate(path, actor)
      if (/[\\/]$/.test(path)) {
        throw new CroftError('invalid_input', `"${path}" names a folder, not a file.`)
      }

      const fail = failureOf(location.name, 'written')
      const preview = () => draft(location, revise).then(({ diff }) => diff, fail)
      // A notebook's lines are JSON, in which its text is escaped.
      const added =
        toggle === 'NotebookEdit' ? undefined : async () => addedLines(await preview()).join('\n')
      return {
        summary: `${verb} ${location.name}`,
        admittedBy: [toggle],
        effects: [{ kind: 'file', access: 'write', path: location.path }],
        governed: { kind: 'tool', words, added, mendable: ['content', 'new_string', 'new_source'] },
        preview,
        run: (signal) => queue.run(() => apply(location, revise, signal)).catch(fail),
      }
    },
    drained: () => queue.drained(),
  }
}

/** Changes a file's text, and keeps its encoding and byte order mark. */
export function reviseText(bytes: Buffer, name: string, revise: (text: string) => string): Buffer {
  if (isBinary(bytes)) throw binaryFile(name)

  const { text, encoding } = decodeText(bytes)
  if (!encodeText(text, encoding).equals(bytes)) {
    const message = `"${name}" holds bytes that are not valid ${encoding}, which an edit would lose.`
    throw new CroftError('invalid_input', message, { remedy: 'Write the whole file instead.' })
  }

  const body = withoutMark(text)
  return encodeText(text.slice(0, text.length - body.length) + revise(body), encoding)
}

export function tooLargeToChange(name: string): CroftError {
  const limit = inMegabytes(fileLimits.changeBytes)
  const message = `The file tools change files of up to ${limit}, and "${name}" would be larger.`
  return new CroftError('too_large', message, { remedy: 'Use several smaller files.' })
}

async function draft(location: Location, revise: FileChange['revise']) {
  const before = await readWritable(location)
  const { bytes, report } = revise(before?.bytes, location.name)
  if (bytes.length > fileLimits.changeBytes) throw tooLargeToChange(location.name)

  const diff = unifiedDiff(before ? asShown(before.bytes) : '', decodeText(bytes).text)
  return { original: before?.stats, bytes, report, diff }
}

function asShown(bytes: Buffer): string {
  return isBinary(bytes) ? `(binary, ${plural(bytes.length, 'byte')})\n` : decodeText(bytes).text
}

async function readWritable(location: Location) {
  const file = await openFile(location)
  if (!file) return undefined

  try {
    // A rename needs only the folder's permission, so the file's own must be asked for.
    if ((file.stats.mode & 0o222) === 0) {
      throw new CroftError('read_only', `"${location.name}" is read-only.`)
    }
    await access(location.path, constants.W_OK)

    const bytes = await startOf(file.handle, fileLimits.changeBytes)
    if (bytes.length > fileLimits.changeBytes) throw tooLargeToChange(location.name)
    return { bytes, stats: file.stats }
  } finally {
    await file.handle.close()
  }
}

async function apply(
  location: Location,
  revise: FileChange['revise'],
  signal: AbortSignal,
): Promise<ActionOutput> {
  const { original, bytes, report, diff } = await draft(location, revise)
  if (signal.aborted) throw stopped()

  await save(location, bytes, original)
  return { text: report, change: { kind: 'file', path: location.path, diff: shortenedDiff(diff) } }
}

async function save(location: Location, bytes: Buffer, original: Stats | undefined) {
  await confirm(location)
  const folder = await holdOrMakeFolder(dirname(location.path))
  if (!folder) throw swapped(location.name)

  const held = { ...location, path: join(folder.way, basename(location.path)) }
  await replace(held, bytes, original).finally(folder.release)
}

/** Like `replaceFile`, but it keeps the mode and owner, and looks again just before the rename. */
async function replace({ path, name }: Location, bytes: Buffer, original: Stats | undefined) {
  const staged = join(dirname(path), temporaryPrefix + newId())
  const file = await open(staged, 'wx', original && 0o600)
  try {
    await file.writeFile(bytes)
    if (original) await copyPermissions(original, file)
    await file.sync()
    await file.close()

    if (versionOf(await unlessMissing(lstat(path))) !== versionOf(original)) {
      const message = `Another program changed "${name}" just now, so nothing was written.`
      throw new CroftError('revision_conflict', message, { remedy: 'Read it and try again.' })
    }
    await rename(staged, path)
  } catch (error) {
    await file.close()
    await rm(staged, { force: true })
    throw error
  }
  await syncFolder(dirname(path))
}

function versionOf(stats: Stats | undefined): string | undefined {
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`
}

async function copyPermissions({ uid, gid, mode }: Stats, file: FileHandle): Promise<void> {
  // Only root may give a file away, and disks such as FAT keep neither owners nor modes.
  const unlessUnsupported = (error: unknown) => {
    if (!['EPERM', 'ENOTSUP', 'EINVAL'].includes(systemCode(error) ?? '')) throw error
  }
  await file.chown(uid, gid).catch(unlessUnsupported)
  await file.chmod(mode & 0o777).catch(unlessUnsupported)
}
