import { inflateSync } from 'node:zlib'
import { CroftError, limits } from '../../../contract/index.ts'

const headerBytes = 12
const checksumBytes = 20
const offsetDelta = 6
const idDelta = 7

/** Refuses a pack with an object past the limit, before a library inflates it without asking. */
export function checkPack(pack: Buffer): void {
  try {
    if (pack.toString('latin1', 0, 4) !== 'PACK') throw new Error('it has no header')
    let at = headerBytes
    for (let left = pack.readUInt32BE(8); left > 0; left--) at = checkEntry(pack, at)
    if (at + checksumBytes !== pack.length) throw new Error('it has the wrong length')
  } catch (cause) {
    if (cause instanceof CroftError) throw cause
    throw new CroftError('unreachable', 'The remote sent a damaged pack.', { cause })
  }
}

/** Returns where the next entry starts. */
function checkEntry(pack: Buffer, start: number): number {
  const type = (pack.readUInt8(start) >> 4) & 7
  const header = readNumber(pack, start, 4)
  refuseIfHuge(header.value)

  let at = header.end
  if (type === offsetDelta) at = readNumber(pack, at).end
  if (type === idDelta) at += checksumBytes

  const options = { info: true, maxOutputLength: header.value + 1 }
  const { buffer, engine } = inflateSync(pack.subarray(at), options) as unknown as {
    buffer: Buffer
    engine: { bytesWritten: number }
  }
  // A delta opens with the sizes of its base and of its result.
  if (type >= offsetDelta) refuseIfHuge(readNumber(buffer, readNumber(buffer, 0).end).value)
  return at + engine.bytesWritten
}

/** Low bits first, seven to a byte; the eighth says that more follow. */
function readNumber(bytes: Buffer, start: number, firstBits = 7): { value: number; end: number } {
  let value = bytes.readUInt8(start) % 2 ** firstBits
  let end = start + 1
  for (let shift = firstBits; bytes.readUInt8(end - 1) > 127; shift += 7) {
    value += (bytes.readUInt8(end++) % 128) * 2 ** shift
  }
  return { value, end }
}

function refuseIfHuge(size: number): void {
  if (size <= limits.syncObjectBytes) return
  throw new CroftError(
    'too_large',
    `The remote holds a file over ${limits.syncObjectBytes / 2 ** 20} MB, so nothing was taken.`,
    { remedy: 'Use a repository that holds this vault alone.' },
  )
}
