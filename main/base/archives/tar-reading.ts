import { Header } from 'tar/header'
import { Pax } from 'tar/pax'
import { blockBytes } from './tar-writing.ts'

export interface ReadEntry {
  path: string
  /** As tar names it: File, Directory, SymbolicLink, and kinds that Croft never writes. */
  type: string
  size: number
  target?: string
  isExecutable: boolean
  modified?: Date
  /** It must be read to its end before the next entry is asked for. */
  content: AsyncIterable<Buffer>
}

const largestExtension = 64 * 1024
const largestPadding = 1024 * 1024

export async function joined(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const all: Buffer[] = []
  for await (const chunk of chunks) all.push(chunk)
  return Buffer.concat(all)
}

/**
 * The entries of a tar stream, which is read to its very end so that a checksum around it is
 * tested. The library's own parser passes over a bad header with a warning; this one throws.
 */
export async function* readTar(chunks: AsyncIterable<Buffer>): AsyncGenerator<ReadEntry> {
  const source = chunks[Symbol.asyncIterator]()
  let rest: Buffer = Buffer.alloc(0)

  async function hasMore(): Promise<boolean> {
    while (rest.length === 0) {
      const next = await source.next()
      if (next.done) return false
      rest = next.value
    }
    return true
  }

  async function* take(count: number): AsyncGenerator<Buffer> {
    for (let left = count; left > 0;) {
      if (!(await hasMore())) throw new Error('it ends too early')
      const piece = rest.subarray(0, left)
      rest = rest.subarray(piece.length)
      left -= piece.length
      yield piece
    }
  }

  const whole = (count: number) => joined(take(count))

  let extension: Pax | undefined
  for (;;) {
    const header = new Header(await whole(blockBytes))
    if (header.nullBlock) break
    const size = extension?.size ?? header.size ?? 0
    if (!header.cksumValid || !Number.isSafeInteger(size) || size < 0)
      throw new Error('an entry has a broken header')

    if (header.type === 'ExtendedHeader') {
      if (extension || size > largestExtension) throw new Error('an entry has an overlong header')
      extension = Pax.parse((await whole(size)).toString())
    } else {
      yield {
        path: extension?.path ?? header.path ?? '',
        type: header.type,
        size,
        target: extension?.linkpath ?? header.linkpath,
        isExecutable: ((header.mode ?? 0) & 0o100) !== 0,
        modified: header.mtime,
        content: take(size),
      }
      extension = undefined
    }
    await whole((blockBytes - (size % blockBytes)) % blockBytes)
  }

  for (let padding = 0; await hasMore(); rest = Buffer.alloc(0)) {
    padding += rest.length
    if (padding > largestPadding || rest.some(Boolean)) throw new Error('it goes on past its end')
  }
}
