import { createReadStream } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { systemCode } from '../../../base/failures.ts'
import { CroftError, importLimits, limits, type ImportSkip } from '../../../contract/index.ts'

/** A file in a folder or in a ZIP. */
export interface SourceFile {
  /** With forward slashes, from the top of what is being imported. */
  path: string
  bytes: number
  /** Its size inside a ZIP. */
  packedBytes?: number
  /** Where it lies on the disk, unless it is in a ZIP. */
  location?: string
  hasOtherNames?: boolean
  read(): AsyncIterable<Buffer>
}

export interface Listing {
  files: SourceFile[]
  skipped: ImportSkip[]
}

export const chunkBytes = 256 * 1024
export const notFollowed = 'It is a link or a special file, which Croft does not follow.'
export const hiddenFolder = "It is hidden, or holds a program's own files."
export const notReadable = 'The system does not let Croft read it.'

/** What a system strews about, and nobody would miss. */
export function isLitter(name: string): boolean {
  return /^(__MACOSX|\._.*|\.DS_Store|Thumbs\.db|desktop\.ini)$/is.test(name)
}

export function isHidden(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules'
}

export function isRefusedBySystem(error: unknown): boolean {
  return ['EACCES', 'EPERM', 'ENOENT'].includes(systemCode(error) ?? '')
}

export async function fileAt(location: string, path: string): Promise<SourceFile> {
  const { size: bytes, nlink } = await lstat(location)
  const read = () => createReadStream(location, { highWaterMark: chunkBytes })
  return { path, bytes, location, hasOtherNames: nlink > 1, read }
}

export async function readWhole(file: SourceFile): Promise<Buffer> {
  const chunks: Buffer[] = []
  for await (const chunk of file.read()) chunks.push(chunk)
  return Buffer.concat(chunks)
}

export function refuseIfTooMany(count: number, name: string): void {
  if (count <= importLimits.files) return
  const most = importLimits.files.toLocaleString('en')
  throw new CroftError('too_large', `${name} holds over ${most} files, the most for one import.`, {
    remedy: 'Import it in parts.',
  })
}

export async function listFolder(root: string): Promise<Listing> {
  const files: SourceFile[] = []
  const skipped: ImportSkip[] = []
  let seen = 0

  async function visit(prefix: string, depth: number): Promise<void> {
    for (const entry of await readdir(join(root, prefix), { withFileTypes: true })) {
      refuseIfTooMany(++seen, 'That folder')
      const path = prefix + entry.name
      if (isLitter(entry.name)) continue

      try {
        if (isHidden(entry.name)) skipped.push({ what: path, why: hiddenFolder })
        else if (entry.isFile()) files.push(await fileAt(join(root, path), path))
        else if (!entry.isDirectory()) skipped.push({ what: path, why: notFollowed })
        else if (depth < limits.notePathDepth) await visit(`${path}/`, depth + 1)
        else skipped.push({ what: path, why: `It is over ${limits.notePathDepth} folders deep.` })
      } catch (error) {
        if (!isRefusedBySystem(error)) throw error
        skipped.push({ what: path, why: notReadable })
      }
    }
  }

  await visit('', 1)
  return { files, skipped }
}
