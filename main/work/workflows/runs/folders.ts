import { constants } from 'node:fs'
import { chmod, lstat, open, readdir, realpath, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { systemCode, unlessMissing } from '../../../base/failures.ts'
import { type Home, isWithin } from '../../../base/home/index.ts'
import { excerpt } from '../../../base/text.ts'
import { CroftError, type Output } from '../../../contract/index.ts'
import { inMegabytes, runLimits } from './limits.ts'

export function foldersOf(
  home: Home,
  { personId, runId }: { personId: string; runId: string },
): Record<'root' | 'workspace' | 'scratch' | 'artifacts', string> {
  const root = join(home.runs, personId, runId)
  return {
    root,
    workspace: join(root, 'workspace'),
    scratch: join(root, 'scratch'),
    artifacts: join(root, 'artifacts'),
  }
}

export async function removeFolder(path: string): Promise<void> {
  try {
    await rm(path, { recursive: true, force: true })
  } catch (error) {
    // Some build tools leave read-only folders.
    if (systemCode(error) !== 'EACCES') throw error
    await makeWritable(path)
    await rm(path, { recursive: true, force: true })
  }
}

async function makeWritable(folder: string): Promise<void> {
  await unlessMissing(chmod(folder, 0o700))
  for (const entry of (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? [])
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name))
}

/** Plain files only: links are never followed. */
async function* filesIn(folder: string, prefix = ''): AsyncGenerator<string> {
  const entries = await unlessMissing(readdir(join(folder, prefix), { withFileTypes: true }))
  for (const entry of entries?.sort((one, other) => (one.name < other.name ? -1 : 1)) ?? []) {
    if (entry.isDirectory()) yield* filesIn(folder, `${prefix}${entry.name}/`)
    else if (entry.isFile()) yield prefix + entry.name
  }
}

const isPlainFolder = async (path: string) => (await unlessMissing(lstat(path)))?.isDirectory()

export async function listArtifacts(folder: string): Promise<Output<'runs.artifacts'>> {
  const listing: Output<'runs.artifacts'> = { artifacts: [], leftOut: 0 }
  if (!(await isPlainFolder(folder))) return listing

  for await (const path of filesIn(folder)) {
    const hasRoom = listing.artifacts.length < runLimits.listedArtifacts
    const stats = hasRoom ? await unlessMissing(lstat(join(folder, path))) : undefined
    if (stats) listing.artifacts.push({ path, bytes: stats.size })
    else listing.leftOut++
  }
  return listing
}

export async function readArtifact(folder: string, path: string): Promise<Buffer> {
  const missing = new CroftError('not_found', `The run has no artifact "${excerpt(path, 80)}".`)
  if (path.includes('\0') || !(await isPlainFolder(folder))) throw missing

  const root = await realpath(folder)
  const place = resolve(root, path)
  if (!isWithin(place, root) || !(await plainFileAt(place))) throw missing

  const file = await open(place, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    // A step that is still running could have put a link in the way meanwhile.
    const [opened, there] = [await file.stat(), await plainFileAt(place)]
    if (there?.ino !== opened.ino || there.dev !== opened.dev) throw missing
    if (opened.size > runLimits.artifactBytes) {
      const message = `That artifact is over ${inMegabytes(runLimits.artifactBytes)}.`
      throw new CroftError('too_large', message, { remedy: `Open it where it lies: ${place}` })
    }

    const { buffer, bytesRead } = await file.read(Buffer.alloc(opened.size), 0, opened.size, 0)
    return buffer.subarray(0, bytesRead)
  } finally {
    await file.close()
  }
}

async function plainFileAt(place: string): Promise<{ ino: number; dev: number } | undefined> {
  const stats = await unlessMissing(lstat(place))
  return stats?.isFile() && (await unlessMissing(realpath(place))) === place ? stats : undefined
}
