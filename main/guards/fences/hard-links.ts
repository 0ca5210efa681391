import type { BigIntStats } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { unlessMissing } from '../../base/failures.ts'
import type { Home } from '../../base/home/index.ts'
import { CroftError } from '../../contract/index.ts'
import { realLocation } from './real-location.ts'
import { type Territory, useTheDoor } from './territory.ts'

/** About a second's work. Files with several names are rare, so few checks ever pay it. */
const mostEntries = 50_000

/** Why the file at a real location is refused under another of its names, if it is. */
export async function hardLinkRefusal(
  location: string,
  territory: Territory,
  home: Home,
): Promise<CroftError | undefined> {
  // Package managers link one stored file into many workspaces, so those are not compared.
  const shared = await Promise.all([home.workspaces, home.agentHomes].map(realLocation))
  if (!(await hasNameIn(location, [...territory.home, ...territory.vaults], shared)))
    return undefined

  const message = "That file is a hard link to one in a vault or in Croft's own data."
  return new CroftError('fenced', message, { remedy: useTheDoor })
}

/**
 * Whether the file is, under another name, one of these places or a file inside them.
 * Throws where they hold too much to tell.
 */
async function hasNameIn(
  path: string,
  places: string[],
  exceptFolders: string[],
): Promise<boolean> {
  const file = await inspect(path)
  if (!file?.isFile() || file.nlink === 1n) return false

  // A set also visits what is added while it is being walked.
  const entries = new Set(places)
  for (const entry of entries) {
    const other = await inspect(entry)
    if (other?.ino === file.ino && other.dev === file.dev) return true
    if (!other?.isDirectory() || exceptFolders.includes(entry)) continue

    for (const name of (await unlessMissing(readdir(entry))) ?? []) entries.add(join(entry, name))
    if (entries.size > mostEntries) {
      throw new Error('the file has hard links, and the vaults are too large to rule them out')
    }
  }
  return false
}

function inspect(path: string): Promise<BigIntStats | undefined> {
  return unlessMissing(lstat(path, { bigint: true }))
}
