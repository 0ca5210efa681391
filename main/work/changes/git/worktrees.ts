import { lstatSync } from 'node:fs'
import { mkdir, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { unlessMissing } from '../../../base/failures.ts'
import type { Home } from '../../../base/home/index.ts'
import { newId } from '../../../base/ids.ts'
import { removeTree } from '../../../base/remove-tree.ts'
import type { GitRecord } from './record.ts'
import { gitBy, openly, withoutSettings } from './running.ts'

/** Beside the workspaces, so that a rename reaches them, and in none, so that no agent reaches it. */
export const stagingOf = (home: Home): string => join(home.workspaces, '.changes')

export function isFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false
}

/**
 * A linked worktree would share the person's objects, branches, settings and hooks. This one has a
 * repository of its own, which knows nothing of theirs. It is built out of reach, and moved in whole.
 */
export async function makeWorktree(
  home: Home,
  { git, program, places }: GitRecord,
  order: { folder: string; commit: string; branch: string },
): Promise<void> {
  const { folder, commit, branch } = order
  const staged = join(stagingOf(home), newId())
  await mkdir(staged, { recursive: true, mode: 0o700 })
  try {
    const inside = gitBy(program, openly(staged), {
      ...withoutSettings,
      GIT_ALLOW_PROTOCOL: 'file',
    })
    const format = await git.text(['rev-parse', '--show-object-format'])
    const source = pathToFileURL(places.repository).href
    await inside.bytes(['init', '--quiet', '--template=', `--object-format=${format}`, '.'])
    await inside.bytes(['fetch', '--quiet', '--depth=2', '--no-write-fetch-head', source, commit])
    await inside.bytes(['checkout', '--quiet', '-b', branch, commit])

    await removeWorktree(home, folder)
    await rename(staged, folder)
  } finally {
    await removeTree(staged)
  }
}

export async function removeWorktree(home: Home, folder: string): Promise<void> {
  const staged = join(stagingOf(home), newId())
  await mkdir(stagingOf(home), { recursive: true, mode: 0o700 })
  await unlessMissing(rename(folder, staged))
  await removeTree(staged)
}
