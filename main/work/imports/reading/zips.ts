import { isUtf8 } from 'node:buffer'
import { closeSync, openSync, unlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import yauzl, { type Entry, type ZipFile } from 'yauzl'
import { temporaryPrefix } from '../../../base/durable-files.ts'
import { messageOf } from '../../../base/failures.ts'
import { newId } from '../../../base/ids.ts'
import { sum } from '../../../base/sums.ts'
import { excerpt } from '../../../base/text.ts'
import { CroftError, describeBytes, importLimits } from '../../../contract/index.ts'
import {
  hiddenFolder,
  isHidden,
  isLitter,
  type Listing,
  notFollowed,
  refuseIfTooMany,
  type SourceFile,
} from './files.ts'

const fileType = { mask: 0o170000, link: 0o120000 }

/** Those whose entries may still be read. Whoever made the list closes them. */
export type OpenZips = { close(): void }[]

export async function listZip(file: SourceFile, open: OpenZips, prefix = ''): Promise<Listing> {
  const descriptor = file.location ? openSync(file.location, 'r') : namelessFile()
  const held = { close: () => closeSync(descriptor) }
  open.push(held)
  if (!file.location) for await (const chunk of file.read()) writeFileSync(descriptor, chunk)

  const listing: Listing = { files: [], skipped: [] }
  const hidden = new Set<string>()

  try {
    const zip = await yauzl.fromFdPromise(descriptor, { autoClose: false, decodeStrings: false })
    held.close = () => zip.close()
    refuseIfTooMany(zip.entryCount, file.path)

    for await (const entry of zip.eachEntry()) {
      const names = namesOf(entry, file.path)
      if (names.at(-1) === '' || names.some(isLitter)) continue

      const path = prefix + names.join('/')
      const hiddenAt = names.findIndex(isHidden)
      if (hiddenAt >= 0) hidden.add(prefix + names.slice(0, hiddenAt + 1).join('/'))
      else if (isLink(entry)) listing.skipped.push({ what: path, why: notFollowed })
      else {
        const { uncompressedSize: bytes, compressedSize: packedBytes } = entry
        listing.files.push({ path, bytes, packedBytes, read: () => read(zip, entry, file, path) })
      }
    }
  } catch (error) {
    throw damaged(file.path, error)
  }

  for (const what of hidden) listing.skipped.push({ what, why: hiddenFolder })
  return listing
}

/** The sizes are the ZIP's own word, and reading holds each entry to it. */
export function refuseIfTooLarge(files: SourceFile[], name: string): void {
  const { bytes: most, inflation, bytesAtAnyRatio } = importLimits
  const total = (some: SourceFile[]) => sum(some, ({ bytes }) => bytes)
  const swollen = files.filter(({ bytes, packedBytes = bytes }) => bytes > packedBytes * inflation)
  const unpacks = `${name} unpacks to ${describeBytes(total(files))}`

  if (total(swollen) > bytesAtAnyRatio) {
    const message = `${unpacks}, over the limit of ${inflation} times its packed size.`
    throw new CroftError('too_large', message, {
      remedy: 'If you trust it, unpack it yourself and import the folder.',
    })
  }
  if (total(files) > most) {
    throw new CroftError('too_large', `${unpacks}, and the limit is ${most / 2 ** 30} GB.`, {
      remedy: 'Import its files a few at a time.',
    })
  }
}

function namesOf(entry: Entry, zipName: string): string[] {
  const { fileNameRaw: raw, generalPurposeBitFlag: flags, extraFields } = entry
  // macOS writes UTF-8 without saying so.
  const name = isUtf8(raw)
    ? raw.toString().replaceAll('\\', '/')
    : yauzl.getFileNameLowLevel(flags, raw, extraFields, false)

  const names = name.split('/')
  if (/^(\/|[a-z]:\/)/i.test(name) || names.includes('..')) {
    const message = `${zipName} has an entry that climbs out of it: "${excerpt(name, 120)}".`
    throw new CroftError('invalid_input', message, {
      remedy: 'No real export has one. Download it again.',
    })
  }
  return names.filter((each) => each !== '.')
}

function isLink({ externalFileAttributes }: Entry): boolean {
  return ((externalFileAttributes >>> 16) & fileType.mask) === fileType.link
}

async function* read(zip: ZipFile, entry: Entry, file: SourceFile, path: string) {
  if (entry.isEncrypted()) {
    throw new CroftError('invalid_input', `${file.path} is locked with a password.`, {
      remedy: 'Unpack it yourself and import the folder.',
    })
  }

  try {
    let checksum = 0
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk as Buffer, checksum)
      yield chunk as Buffer
    }
    if (checksum !== entry.crc32) throw new Error(`${path} does not match its checksum`)
  } catch (error) {
    throw damaged(file.path, error)
  }
}

/** A ZIP inside a ZIP needs a file of its own. That has no name, so a crash leaves nothing behind. */
function namelessFile(): number {
  const path = join(tmpdir(), temporaryPrefix + newId())
  const descriptor = openSync(path, 'wx+', 0o600)
  unlinkSync(path)
  return descriptor
}

function damaged(name: string, cause: unknown): CroftError {
  if (cause instanceof CroftError) return cause
  const fault = /end of central directory/i.test(messageOf(cause))
    ? 'is not a whole ZIP: its end is missing, as when a download is cut short'
    : `is damaged: ${excerpt(messageOf(cause), 200).replace(/\.$/, '')}`
  return new CroftError('invalid_input', `${name} ${fault}.`, {
    remedy: 'Download it again.',
    cause,
  })
}
