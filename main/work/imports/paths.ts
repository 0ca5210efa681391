import type { Dirent } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { unlessMissing } from '../../base/failures.ts'
import { excerpt } from '../../base/text.ts'
import { CroftError, type Output } from '../../contract/index.ts'
import { type FileFence, forPeople, realLocation } from '../../guards/fences/index.ts'
import { fullPath } from '../../records/household/index.ts'

const mostListed = 300
const byName = new Intl.Collator(undefined, { numeric: true }).compare

async function admit(fence: FileFence, access: 'read' | 'walk', path: string): Promise<string> {
  await fence.check({ access, path }).catch(forPeople)
  return realLocation(path)
}

async function statOf(path: string) {
  const found = await unlessMissing(stat(path))
  if (found) return found
  throw new CroftError('not_found', `There is no file or folder ${excerpt(path, 300)}.`)
}

/** The real place to read from. A manifest stands for the export around it. */
export async function admitSource(fence: FileFence, given: string): Promise<string> {
  const location = await admit(fence, 'walk', fullPath(given))
  await statOf(location)
  const isManifest = basename(location) === 'export_manifest.json'
  return isManifest ? admit(fence, 'walk', dirname(location)) : location
}

/** Without a path it begins where an export is likeliest to lie. */
export async function browse(fence: FileFence, given?: string): Promise<Output<'imports.browse'>> {
  const downloads = join(homedir(), 'Downloads')
  const asked = given ?? ((await unlessMissing(stat(downloads))) ? downloads : homedir())
  const location = await admit(fence, 'read', fullPath(asked))
  const folder = (await statOf(location)).isDirectory() ? location : dirname(location)

  const offered = (await readdir(folder, { withFileTypes: true })).filter(isOffered)
  const found = (await Promise.all(offered.slice(0, 10 * mostListed).map(describe))).flat()
  const entries = found
    .sort((one, other) => other.fileTime - one.fileTime || byName(one.name, other.name))
    .slice(0, mostListed)
    .map(({ name, path, bytes }) => ({ name, path, bytes }))
  const leftOut = Math.max(0, offered.length - mostListed)
  return { folder, parent: dirname(folder) === folder ? null : dirname(folder), entries, leftOut }
}

const importable = /\.(zip|json)$/i

function isOffered(entry: Dirent): boolean {
  return !entry.name.startsWith('.') && (!entry.isFile() || importable.test(entry.name))
}

/** A link that is broken or may not be followed leads to nothing that could be imported. */
async function describe({ name, parentPath }: Dirent) {
  const path = join(parentPath, name)
  const [target] = await Promise.allSettled([stat(path)])
  if (target.status === 'rejected') return []
  if (target.value.isDirectory()) return [{ name, path, bytes: null, fileTime: 0 }]
  const { size: bytes, mtimeMs: fileTime } = target.value
  return importable.test(name) ? [{ name, path, bytes, fileTime }] : []
}
