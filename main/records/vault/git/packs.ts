import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { readdir, readFile, rename, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { makeFolder, replaceFile, syncFolder } from '../../../base/durable-files.ts'
import { unlessMissing } from '../../../base/failures.ts'

/** isomorphic-git holds whole packs in memory, so its cache is let go soon after the last read. */
const cacheLifeMs = 20_000

export function createPackReader(gitdir: string): (id: string) => Promise<Buffer> {
  let cache = {}
  let expiry: NodeJS.Timeout | undefined

  return async (oid) => {
    clearTimeout(expiry)
    expiry = setTimeout(() => (cache = {}), cacheLifeMs).unref()

    const git = await import('isomorphic-git')
    try {
      // oxlint-disable-next-line typescript/no-deprecated -- only this gives an object's raw bytes
      const { object } = await git.readObject({ fs, gitdir, oid, cache, format: 'content' })
      return Buffer.from(object as Uint8Array)
    } catch (error) {
      // A damaged pack would stay in the cache after it has been mended.
      cache = {}
      throw error
    }
  }
}

/** Returns once the pack and its index are on the disk, so the loose copies may go. */
export async function writePack(gitdir: string, staging: string, oids: string[]): Promise<void> {
  const git = await import('isomorphic-git')
  const { filename, packfile } = await git.packObjects({ fs, gitdir, oids })
  if (!packfile) throw new Error('packing gave no pack')

  const indexName = filename.replace(/\.pack$/, '.idx')
  await replaceFile(join(staging, filename), packfile)
  const indexed = await git.indexPack({ fs, gitdir, dir: staging, filepath: filename })
  const packed = new Set(indexed.oids)
  if (!oids.every((oid) => packed.has(oid))) throw new Error('a new pack lacks some objects')

  // Git finds a pack by its index, so the index goes in last.
  const packFolder = join(gitdir, 'objects', 'pack')
  await makeFolder(packFolder)
  await rename(join(staging, filename), join(packFolder, filename))
  await syncFolder(packFolder)
  const index = await readFile(join(staging, indexName))
  await replaceFile(join(packFolder, indexName), index, { stagingFolder: staging })
  await rm(join(staging, indexName))
}

/** A pack, its index and git's own index each end in the hash of what comes before. */
export function endsInChecksum(bytes: Buffer): boolean {
  return createHash('sha1').update(bytes.subarray(0, -20)).digest().equals(bytes.subarray(-20))
}

/** The index files that are damaged or missing beside a whole pack, by path. */
export async function lostPackIndexes(gitdir: string): Promise<string[]> {
  const folder = join(gitdir, 'objects', 'pack')
  const packs = ((await unlessMissing(readdir(folder))) ?? []).filter((name) =>
    name.endsWith('.pack'),
  )

  const lost: string[] = []
  for (const pack of packs.map((name) => join(folder, name))) {
    const path = pack.replace(/pack$/, 'idx')
    const index = await unlessMissing(readFile(path))
    if (!(index && endsInChecksum(index)) && endsInChecksum(await readFile(pack))) lost.push(path)
  }
  return lost
}

export async function writePackIndex(gitdir: string, path: string): Promise<void> {
  const git = await import('isomorphic-git')
  const filepath = basename(path).replace(/idx$/, 'pack')
  await git.indexPack({ fs, gitdir, dir: dirname(path), filepath })
}
