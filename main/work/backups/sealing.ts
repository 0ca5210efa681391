import { createReadStream } from 'node:fs'
import { open, stat } from 'node:fs/promises'
import { pipeline, Readable } from 'node:stream'
import { ReadableStream as WebStream } from 'node:stream/web'
import { createGunzip, createGzip } from 'node:zlib'
import { messageOf } from '../../base/failures.ts'
import { CroftError } from '../../contract/index.ts'
import { damaged, notABackup } from './format.ts'

// The layers around the tar stream: gzip, and with a passphrase age around that.

export interface Source {
  path: string
  passphrase?: string
}

export interface Sealing {
  passphrase?: string
  /** The scrypt cost, as a power of two. Without it, age's own. */
  workFactor?: number
}

type Bytes = AsyncIterable<Uint8Array>

const chunkSize = 256 * 1024
const ageStart = 'age-encryption.org/'
const gzipStart = '\x1f\x8b'
/** Git's objects do not shrink, and the higher levels only take longer over them. */
const level = 3

export async function wrappingOf(path: string): Promise<'age' | 'gzip'> {
  // Opening a pipe would wait for ever.
  if (!(await stat(path)).isFile()) throw notABackup()

  const file = await open(path)
  const { buffer } = await file.read(Buffer.alloc(ageStart.length)).finally(() => file.close())
  const start = buffer.toString('latin1')
  if (start === ageStart) return 'age'
  if (start.startsWith(gzipStart)) return 'gzip'
  throw notABackup()
}

export async function seal(tar: Bytes, { passphrase, workFactor }: Sealing): Promise<Bytes> {
  // A failure destroys the last stream with it, and so reaches whoever reads that.
  const packed = pipeline(gathered(tar), createGzip({ chunkSize, level }), () => undefined)
  if (passphrase === undefined) return packed

  const encrypter = new (await import('age-encryption')).Encrypter()
  encrypter.setPassphrase(passphrase)
  if (workFactor !== undefined) encrypter.setScryptWorkFactor(workFactor)
  return encrypter.encrypt(streamOf(packed))
}

function streamOf(bytes: Bytes): ReadableStream<Uint8Array> {
  return WebStream.from(bytes) as ReadableStream<Uint8Array>
}

/** Each write to gzip is a trip to another thread, and most entries are tiny. */
async function* gathered(pieces: Bytes): AsyncGenerator<Buffer> {
  const waiting: Uint8Array[] = []
  let bytes = 0
  for await (const piece of pieces) {
    waiting.push(piece)
    bytes += piece.length
    if (bytes < chunkSize) continue
    yield Buffer.concat(waiting.splice(0))
    bytes = 0
  }
  yield Buffer.concat(waiting)
}

/** `onRead` counts the file's own bytes. */
export async function* unseal(
  { path, passphrase }: Source,
  onRead: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  const isEncrypted = (await wrappingOf(path)) === 'age'
  const file = createReadStream(path, { highWaterMark: chunkSize })

  async function* counted(): AsyncGenerator<Buffer> {
    for await (const chunk of file as AsyncIterable<Buffer>) {
      onRead(chunk.length)
      yield chunk
    }
  }

  try {
    const packed = isEncrypted ? await decrypt(counted(), passphrase) : counted()
    const source = Readable.from(packed, { objectMode: false })
    yield* pipeline(source, createGunzip({ chunkSize }), () => undefined)
  } catch (cause) {
    if (cause instanceof CroftError || (cause instanceof Error && 'syscall' in cause)) throw cause
    throw damaged(`it was cut short or altered (${messageOf(cause)})`, cause)
  } finally {
    file.destroy()
  }
}

async function decrypt(sealed: Bytes, passphrase: string | undefined): Promise<Bytes> {
  if (passphrase === undefined) throw passphraseMissing()

  const decrypter = new (await import('age-encryption')).Decrypter()
  decrypter.addPassphrase(passphrase)
  try {
    return await decrypter.decrypt(streamOf(sealed))
  } catch (cause) {
    if (!messageOf(cause).startsWith('no identity matched')) throw cause
    throw new CroftError('wrong_passphrase', 'That passphrase does not open this backup.', {
      remedy: 'Try again. Nothing was changed.',
    })
  }
}

function passphraseMissing(): CroftError {
  return new CroftError(
    'wrong_passphrase',
    'This backup is encrypted, and no passphrase was given.',
    {
      remedy: 'Give the one that it was made with.',
    },
  )
}
