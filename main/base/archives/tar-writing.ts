import { Header } from 'tar/header'
import { Pax } from 'tar/pax'

export interface Entry {
  /** It ends in a slash for a folder. */
  path: string
  size: number
  /** Exactly `size` bytes. */
  content: Iterable<Buffer>
  modified?: Date
  isExecutable?: boolean
  /** Set for a symbolic link. */
  target?: string
}

export const blockBytes = 512

export function entryOf(path: string, content: string | Buffer): Entry {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content
  return { path, size: bytes.length, content: [bytes] }
}

export function jsonEntry(path: string, value: unknown): Entry {
  return entryOf(path, `${JSON.stringify(value, null, 2)}\n`)
}

/** The bytes of a tar file. The library's own packer opens files by path, which a link can divert. */
export async function* tarOf(
  entries: AsyncIterable<Entry>,
  top: string,
  now: Date,
): AsyncGenerator<Buffer> {
  for await (const { size, content, modified: mtime = now, isExecutable, ...entry } of entries) {
    const path = `${top}/${entry.path}`
    const isFolder = path.endsWith('/')
    const mode = isFolder || isExecutable ? 0o700 : 0o600

    const block = Buffer.alloc(blockBytes)
    const linkpath = entry.target
    const type = isFolder ? 'Directory' : linkpath === undefined ? 'File' : 'SymbolicLink'
    const needsPax = new Header({ path, linkpath, size, mtime, mode, type, uid: 0, gid: 0 }).encode(
      block,
    )
    if (needsPax) yield new Pax({ path, linkpath, size, mtime }).encode()
    yield block
    yield* content
    if (size % blockBytes > 0) yield Buffer.alloc(blockBytes - (size % blockBytes))
  }
  yield Buffer.alloc(2 * blockBytes)
}
