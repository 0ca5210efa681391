import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'

/** Of the same kind as the one that is expected: a SHA-256, or a git blob id. */
export async function checksum({ path, like }: { path: string; like: string }): Promise<string> {
  const hash =
    like.length === 64
      ? createHash('sha256')
      : createHash('sha1').update(`blob ${(await stat(path)).size}\0`)
  for await (const chunk of createReadStream(path, { highWaterMark: 1024 * 1024 })) {
    hash.update(chunk as Buffer)
  }
  return hash.digest('hex')
}
