import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { replaceFile } from '../../../base/durable-files.ts'
import { createBreather } from '../../../base/slices.ts'
import type { Repository } from './repository.ts'
import type { TreeFile, Trees } from './trees.ts'

/** The entries of a folder and of all under it. */
interface Encoded {
  tree: string
  count: number
  chunks: Buffer[]
  subfolders: Map<string, Encoded>
}

/** A commit changes few folders, so the rest are taken from the write before: some 90 bytes a note. */
const lastEncoded = new WeakMap<Repository, Encoded>()

const layout = { mode: 24, id: 40, flags: 60, path: 62 }

/**
 * Writes git's index to match a commit, as `git read-tree` would, so that `git status` is clean.
 * Croft itself never reads it. Entries carry no file times, which makes git compare contents.
 * Returns false, having written nothing, while a person's git holds the index.
 */
export async function writeGitIndex(repository: Repository, commit: string): Promise<boolean> {
  const { tree } = await repository.readCommit(commit)
  const encoded = await encodeTree(repository.trees, tree, lastEncoded.get(repository))
  lastEncoded.set(repository, encoded)

  const header = Buffer.from('DIRC\0\0\0\x02\0\0\0\0', 'latin1')
  header.writeUInt32BE(encoded.count, 8)
  const checksum = createHash('sha1').update(header)
  for (const chunk of encoded.chunks) checksum.update(chunk)
  const content = Buffer.concat([header, ...encoded.chunks, checksum.digest()])

  const path = join(repository.gitFolder, 'index')
  if (existsSync(`${path}.lock`)) return false
  const { stagingFolder } = repository
  await replaceFile(path, content, { stagingFolder })
  return true
}

function encodeTree(trees: Trees, root: string, earlier?: Encoded): Promise<Encoded> {
  const breathe = createBreather()

  async function encode(tree: string, prefix: string, known?: Encoded): Promise<Encoded> {
    if (known?.tree === tree) return known
    const folder: Encoded = { tree, count: 0, chunks: [], subfolders: new Map() }
    const files: Buffer[] = []

    function closeRun(): void {
      folder.count += files.length
      if (files.length > 0) folder.chunks.push(Buffer.concat(files.splice(0)))
    }

    for (const entry of await trees.list(tree, prefix)) {
      if (entry.path.endsWith('/')) {
        closeRun()
        const subfolder = await encode(entry.id, entry.path, known?.subfolders.get(entry.path))
        folder.subfolders.set(entry.path, subfolder)
        folder.count += subfolder.count
        for (const chunk of subfolder.chunks) folder.chunks.push(chunk)
      } else files.push(encodeEntry(entry))
    }
    closeRun()
    await breathe()
    return folder
  }

  return encode(root, '', earlier)
}

function encodeEntry({ path, id }: TreeFile): Buffer {
  const pathBytes = Buffer.byteLength(path)
  // Padded to a multiple of eight with at least one zero.
  const entry = Buffer.allocUnsafe((layout.path + pathBytes + 8) & ~7).fill(0)
  entry.writeUInt32BE(0o100644, layout.mode)
  entry.write(id, layout.id, 'hex')
  entry.writeUInt16BE(Math.min(pathBytes, 0xfff), layout.flags)
  entry.write(path, layout.path)
  return entry
}
