import { mkdir, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { loosePath } from './git/objects.ts'
import { writePack } from './git/packs.ts'
import { repositoryAt } from './git/repository.ts'

export interface PackRequest {
  folder: string
  head: string
  /** Fewer loose objects than this are not worth a pack. */
  atLeast: number
}

/** A reader loads a whole pack to get one object, so packs stay small. */
const objectsPerPack = 2000

/**
 * Packs the loose objects that only history needs, and returns how many. The head's own objects
 * stay loose, so that everyday reads and writes never open a pack.
 */
export async function packHistory({ folder, head, atLeast }: PackRequest): Promise<number> {
  const repository = repositoryAt(folder)
  const { gitFolder } = repository
  const loose = await looseObjects(gitFolder)

  loose.delete(head)
  for await (const { tree, files } of repository.trees.walk(
    (await repository.readCommit(head)).tree,
  )) {
    loose.delete(tree)
    for (const { id } of files) loose.delete(id)
  }
  if (loose.size < atLeast) return 0

  const staging = join(gitFolder, 'croft-packing')
  await rm(staging, { recursive: true, force: true })
  await mkdir(staging)
  for (const ids = [...loose]; ids.length > 0;) {
    const batch = ids.splice(0, objectsPerPack)
    await writePack(gitFolder, staging, batch)
    for (const id of batch) await rm(loosePath(gitFolder, id), { force: true })
  }
  return loose.size
}

export async function looseObjects(gitFolder: string): Promise<Set<string>> {
  const ids = new Set<string>()
  for (const first of await readdir(join(gitFolder, 'objects'))) {
    if (!/^[0-9a-f]{2}$/.test(first)) continue
    for (const rest of await readdir(join(gitFolder, 'objects', first))) {
      if (/^[0-9a-f]{38}$/.test(rest)) ids.add(first + rest)
    }
  }
  return ids
}
