import type { Dirent } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { unlessMissing } from '../../../base/failures.ts'
import { CroftError, type Output, terminalLimits } from '../../../contract/index.ts'
import { type FileFence, realLocation } from '../../../guards/fences/index.ts'
import { fullPath } from '../../../records/household/index.ts'

const byName = new Intl.Collator(undefined, { numeric: true }).compare

export async function browse(fence: FileFence, given: string): Promise<Output<'terminals.browse'>> {
  const asked = fullPath(given)
  await fence.check({ access: 'read', path: asked })
  const path = await realLocation(asked)

  const entries = await unlessMissing(readdir(path, { withFileTypes: true }))
  if (!entries) throw new CroftError('not_found', `There is no folder ${path}.`)

  const shown = entries.filter(({ name }) => !name.startsWith('.'))
  const areFolders = await Promise.all(shown.map(leadsToFolder))
  const names = shown.flatMap(({ name }, index) => (areFolders[index] ? name : [])).sort(byName)
  const listed = names.slice(0, terminalLimits.foldersListed)

  return {
    path,
    parent: dirname(path) === path ? null : dirname(path),
    folders: listed.map((name) => ({ name, path: join(path, name) })),
    leftOut: names.length - listed.length,
    refusal: await refusalToGrant(fence, path),
  }
}

async function leadsToFolder(entry: Dirent): Promise<boolean> {
  if (!entry.isSymbolicLink()) return entry.isDirectory()

  // A link that is broken, loops or may not be followed leads to no folder that could be opened.
  const [target] = await Promise.allSettled([stat(join(entry.parentPath, entry.name))])
  return target.status === 'fulfilled' && target.value.isDirectory()
}

async function refusalToGrant(fence: FileFence, path: string) {
  try {
    await fence.check({ access: 'walk', path })
    return undefined
  } catch (error) {
    if (error instanceof CroftError) return error.toJSON()
    throw error
  }
}
