import { closeSync, constants, openSync, readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { makeFolder } from '../../../base/durable-files.ts'
import { isMissing } from '../../../base/failures.ts'

// The file tools run outside the wall, while an agent's commands can swap a folder for a link from
// inside it. A path may lead elsewhere by the next system call, but a descriptor cannot. Only Linux
// tells where a descriptor is and lets a path start from one; elsewhere the path is checked again.
const hasDescriptorPaths = process.platform === 'linux'

export interface HeldFolder {
  /** Leads to this very folder, whatever has become of its name. */
  way: string
  release(): void
}

/** Whether what was opened by this real location is what lies there, and no link led elsewhere. */
export function isOpenAt(descriptor: number, path: string): boolean {
  if (!hasDescriptorPaths) return realpathSync.native(path) === path
  return [path, `${path} (deleted)`].includes(readlinkSync(`/proc/self/fd/${descriptor}`))
}

/** Undefined if a link now stands on the way to this real location. */
export function holdFolder(path: string): HeldFolder | undefined {
  if (!hasDescriptorPaths)
    return realpathSync.native(path) === path ? { way: path, release: () => undefined } : undefined

  const descriptor = openSync(path, constants.O_RDONLY | constants.O_DIRECTORY)
  const release = () => closeSync(descriptor)
  if (isOpenAt(descriptor, path)) return { way: `/proc/self/fd/${descriptor}`, release }

  release()
  return undefined
}

/** Like `holdFolder`, making each missing folder inside its held parent. */
export async function holdOrMakeFolder(path: string): Promise<HeldFolder | undefined> {
  try {
    return holdFolder(path)
  } catch (error) {
    if (!isMissing(error) || dirname(path) === path) throw error
  }

  const parent = await holdOrMakeFolder(dirname(path))
  if (!parent) return undefined

  await makeFolder(join(parent.way, basename(path))).finally(parent.release)
  return holdFolder(path)
}
