import {
  closeSync,
  fsync,
  mkdirSync,
  openSync,
  renameSync,
  writeFile,
  writeFileSync,
} from 'node:fs'
import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { newId } from './ids.ts'

// Only what waits for the disk goes to another thread. The other calls take less than the hop would.

const sync = promisify(fsync)
const writeLarge = promisify(writeFile)
const largeBytes = 256 * 1024

/** Starts the name of every half-written file, so that a crash's leftovers can be told apart. */
export const temporaryPrefix = 'tmp_croft_'

/** Creates a file that must not exist yet, and returns once its bytes are on the disk. */
export async function writeNewFile(
  path: string,
  content: string | Uint8Array,
  mode?: number,
): Promise<void> {
  const file = openSync(path, 'wx', mode)
  try {
    if (content.length < largeBytes) writeFileSync(file, content)
    else await writeLarge(file, content)
    await sync(file)
  } catch (error) {
    await rm(path, { force: true })
    throw error
  } finally {
    closeSync(file)
  }
}

/** Makes a rename or a new entry in the folder survive a power cut. */
export async function syncFolder(path: string): Promise<void> {
  // Windows cannot open a folder, and journals its entries by itself.
  if (process.platform === 'win32') return

  const folder = openSync(path, 'r')
  try {
    await sync(folder)
  } finally {
    closeSync(folder)
  }
}

export async function makeFolder(path: string, mode?: number): Promise<void> {
  const firstCreated = mkdirSync(path, { recursive: true, mode })
  if (firstCreated === undefined) return

  for (let folder = path; folder.length >= firstCreated.length; folder = dirname(folder)) {
    await syncFolder(dirname(folder))
  }
}

/** Replaces a file so that a crash leaves the old content or the new, never a part of either. */
export async function replaceFile(
  path: string,
  content: string | Uint8Array,
  options: { mode?: number; stagingFolder?: string } = {},
): Promise<void> {
  const staged = join(options.stagingFolder ?? dirname(path), temporaryPrefix + newId())
  await writeNewFile(staged, content, options.mode)
  try {
    renameSync(staged, path)
  } catch (error) {
    await rm(staged, { force: true })
    throw error
  }
  await syncFolder(dirname(path))
}
