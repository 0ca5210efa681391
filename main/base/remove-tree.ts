import { chmod, readdir, rmdir, unlink } from 'node:fs/promises'
import { dirname } from 'node:path'
import { syncFolder } from './durable-files.ts'
import { unlessMissing } from './failures.ts'
import { enterFolder, inside } from './held-folders.ts'

/** Removes a folder and all in it, read-only folders too. A link is removed, and never followed. */
export async function removeTree(path: string): Promise<void> {
  await unlessMissing(remove(Buffer.from(path)))
  // The rows that name this folder go next, and a power cut must not bring it back without them.
  await unlessMissing(syncFolder(dirname(path)))
}

async function remove(path: Buffer): Promise<void> {
  const folder = enterFolder(path)
  if (!folder) return unlink(path)

  try {
    await chmod(folder.way, 0o700)
    for (const name of await readdir(folder.way, { encoding: 'buffer' }))
      await unlessMissing(remove(inside(folder, name)))
  } finally {
    folder.release()
  }
  await rmdir(path)
}
