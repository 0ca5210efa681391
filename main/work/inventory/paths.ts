// A project's paths have forward slashes on every system, and its own folder is the empty path.

import { posix } from 'node:path'

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')))
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

export function joined(folder: string, path: string): string {
  const whole = posix.join(folder, path).replace(/\/$/, '')
  return whole === '.' ? '' : whole
}

/** The folders that hold a path, the innermost first and the project's own last. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)]
  for (const folder of folders) if (folder !== '') folders.push(folderOf(folder))
  return folders
}
