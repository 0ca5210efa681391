import { closeSync, constants, lstatSync, openSync } from 'node:fs'
import { systemCode } from './failures.ts'

// A command inside the wall can swap a folder for a link between any two system calls. On Linux a
// walk therefore goes from descriptor to descriptor. Elsewhere it can only look before each step.
// Paths are bytes, as a name need not be UTF-8.

/** Linux's flag for a descriptor that only marks a place, which needs no permission on it. */
const O_PATH = 0o10000000

export interface HeldFolder {
  /** Leads to this very folder, whatever has become of its name. */
  way: Buffer
  release(): void
}

/** Undefined where the path's last name is anything but a folder, a link to one included. */
export function enterFolder(path: Buffer): HeldFolder | undefined {
  if (process.platform !== 'linux')
    return lstatSync(path).isDirectory() ? { way: path, release: () => undefined } : undefined

  try {
    const descriptor = openSync(path, O_PATH | constants.O_DIRECTORY | constants.O_NOFOLLOW)
    return { way: Buffer.from(`/proc/self/fd/${descriptor}`), release: () => closeSync(descriptor) }
  } catch (error) {
    if (systemCode(error) === 'ENOTDIR') return undefined
    throw error
  }
}

export function inside({ way }: HeldFolder, name: Buffer): Buffer {
  return Buffer.concat([way, Buffer.from('/'), name])
}
