import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { constants, crc32, deflateSync } from 'node:zlib'
import { makeFolder, replaceFile } from '../../../base/durable-files.ts'
import type { GitObject } from './objects.ts'
import type { Repository } from './repository.ts'

/** Packs objects that are in memory. isomorphic-git packs only those that are already stored. */
export interface PackWriter {
  add(object: GitObject): Promise<void>
  /** Returns the names of the files that were written. */
  finish(): Promise<string[]>
}

interface Packed {
  id: Buffer
  bytes: Buffer
  offset: number
}

/** A reader loads a whole pack to get one object, so packs stay small. */
const most = { objects: 2000, bytes: 16 * 1024 * 1024 }
const typeCodes = { commit: 1, tree: 2, blob: 3 }
const headerBytes = 12

export function createPackWriter({ gitFolder, stagingFolder }: Repository): PackWriter {
  const folder = join(gitFolder, 'objects', 'pack')
  const files: string[] = []
  let entries: Packed[] = []
  let offset = headerBytes

  async function flush(): Promise<void> {
    if (entries.length === 0) return
    const header = [Buffer.from('PACK'), words([2, entries.length])]
    const pack = withChecksum([...header, ...entries.map(({ bytes }) => bytes)])
    const checksum = pack.subarray(-20)
    const name = `pack-${checksum.toString('hex')}`

    // Git finds a pack by its index, so the index goes in last.
    await makeFolder(folder)
    await replaceFile(join(folder, `${name}.pack`), pack, { stagingFolder })
    await replaceFile(join(folder, `${name}.idx`), indexOf(entries, checksum), { stagingFolder })
    files.push(`${name}.pack`, `${name}.idx`)
    entries = []
    offset = headerBytes
  }

  return {
    async add(object) {
      const compressed = deflateSync(object.content, { level: constants.Z_BEST_SPEED })
      const bytes = Buffer.concat([entryHeader(object), compressed])
      entries.push({ id: Buffer.from(object.id, 'hex'), bytes, offset })
      offset += bytes.length
      if (entries.length >= most.objects || offset >= most.bytes) await flush()
    },
    async finish() {
      await flush()
      return files
    },
  }
}

/** The type and four bits of the size, then seven bits a byte. A high bit says that more follow. */
function entryHeader({ type, content }: GitObject): Buffer {
  const bytes = [(typeCodes[type] << 4) | (content.length & 0xf)]
  for (let rest = content.length >>> 4; rest > 0; rest >>>= 7) bytes.push(rest & 0x7f)
  return Buffer.from(bytes.map((byte, at) => (at < bytes.length - 1 ? byte | 0x80 : byte)))
}

/** Version 2 of git's pack index. */
function indexOf(entries: Packed[], packChecksum: Buffer): Buffer {
  const sorted = entries.toSorted((one, other) => one.id.compare(other.id))
  const fanOut = Array.from(
    { length: 256 },
    (_, first) => sorted.findLastIndex(({ id }) => id.readUInt8(0) <= first) + 1,
  )
  return withChecksum([
    words([0xff744f63, 2, ...fanOut]),
    ...sorted.map(({ id }) => id),
    words(sorted.map(({ bytes }) => crc32(bytes))),
    words(sorted.map(({ offset }) => offset)),
    packChecksum,
  ])
}

function words(values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4)
  values.forEach((value, at) => bytes.writeUInt32BE(value, at * 4))
  return bytes
}

function withChecksum(parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts)
  return Buffer.concat([content, createHash('sha1').update(content).digest()])
}
