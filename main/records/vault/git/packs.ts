import fs from 'node:fs'
import { readFile, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { makeFolder, replaceFile, syncFolder } from '../../../base/durable-files.ts'

/** isomorphic-git holds whole packs in memory, so its cache is let go soon after the last read. */
const cacheLifeMs = 20_000

export function createPackReader(gitdir: string): (id: string) => Promise<Buffer> {
  let cache = {}
  let expiry: NodeJS.Timeout | undefined

  return async (oid) => {
    clearTimeout(expiry)
    expiry = setTimeout(() => (cache = {}), cacheLifeMs).unref()

    const git = await import('isomorphic-git')
    // oxlint-disable-next-line typescript/no-deprecated -- only this gives an object's raw bytes
    const { object } = await git.readObject({ fs, gitdir, oid, cache, format: 'content' })
    return Buffer.from(object as Uint8Array)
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
