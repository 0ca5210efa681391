import { open, readdir, rename, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Clock } from '../../base/clock.ts'
import { makeFolder, syncFolder } from '../../base/durable-files.ts'
import { unlessMissing } from '../../base/failures.ts'
import { createWorker } from '../../base/workers.ts'
import { CroftError, describeBytes, type Download } from '../../contract/index.ts'
import { checksum } from './checksum.ts'
import type { ChecksumJobs } from './checksum.worker.ts'
import { downloadFailed, type Hub, type HubEntry, type HubFile } from './hub.ts'
import type { Machine } from './machine.ts'

export interface TransferNeeds {
  folder: string
  hub: Hub
  machine: Machine
  clock: Clock
}

export interface Transfer {
  entry: HubEntry
  signal: AbortSignal
  report(change: Partial<Download>): void
  /** Throws if what came is of no use, before it gets its name. */
  inspect?(path: string): Promise<unknown>
}

/** Left free, so that a model never takes the room that notes and conversations need. */
const spareDiskBytes = 200_000_000
const reconnectMs = 1000
/** A smaller file is hashed in less time than it takes to start a thread. */
const threadFromBytes = 100_000

/** Brings one file into the folder. It gets its name only once its checksum is right. */
export async function transferFile(needs: TransferNeeds, transfer: Transfer): Promise<void> {
  const { folder, hub } = needs
  const { entry, signal, report } = transfer
  const file = await hub.describe(entry, signal)

  // With the checksum in its name, a part can never be continued with another file's bytes.
  const part = join(folder, `${entry.file}.${file.checksum}.part`)
  await makeFolder(folder)
  await discardParts(folder, entry, part)

  const bytes = await sizeOf(part)
  report({ bytes, totalBytes: file.bytes })
  await requireRoom(needs, entry, file.bytes - bytes)
  await receive(needs, transfer, file, part)

  report({ state: 'verifying' })
  if ((await checksumOf(part, file, signal)) !== file.checksum) {
    await rm(part)
    report({ bytes: 0 })
    const why = "what came does not match the hub's checksum, and was deleted"
    throw downloadFailed(entry, why, 'Install it again.')
  }
  await transfer.inspect?.(part)
  await rename(part, join(folder, entry.file))
  await syncFolder(folder)
}

/** How much of an unfinished download is on the disk; undefined where there is none. */
export async function keptBytes(folder: string, entry: HubEntry): Promise<number | undefined> {
  const [part] = await partsOf(folder, entry)
  return part === undefined ? undefined : sizeOf(part)
}

export async function discardParts(
  folder: string,
  entry: HubEntry,
  except?: string,
): Promise<void> {
  for (const part of await partsOf(folder, entry)) {
    if (part !== except) await rm(part, { force: true })
  }
}

async function partsOf(folder: string, { file }: HubEntry): Promise<string[]> {
  const names = (await unlessMissing(readdir(folder))) ?? []
  return names
    .filter((name) => name.startsWith(`${file}.`) && name.endsWith('.part'))
    .map((name) => join(folder, name))
}

export async function sizeOf(path: string): Promise<number> {
  return (await unlessMissing(stat(path)))?.size ?? 0
}

async function requireRoom(
  { machine, folder }: TransferNeeds,
  { title }: HubEntry,
  bytes: number,
): Promise<void> {
  const free = await machine.freeDiskBytes(folder)
  if (bytes + spareDiskBytes <= free) return

  const needed = describeBytes(bytes + spareDiskBytes)
  const message = `${title} needs ${needed} of disk, and ${describeBytes(free)} is free.`
  throw new CroftError('disk_full', message, {
    remedy: 'Free some space, or choose a smaller model.',
  })
}

/** A connection that fails is made again for as long as each one brings something. */
async function receive(
  { hub, clock }: TransferNeeds,
  { entry, signal, report }: Transfer,
  file: HubFile,
  part: string,
): Promise<void> {
  const output = await open(part, 'a')
  try {
    let bytes = (await output.stat()).size
    while (bytes < file.bytes) {
      const from = bytes
      try {
        for await (const chunk of hub.read(entry, file, from, signal)) {
          await output.appendFile(chunk)
          bytes += chunk.length
          report({ bytes })
        }
      } catch (error) {
        if (bytes === from || !(error instanceof CroftError)) throw error
        await clock.sleep(reconnectMs, signal)
      }
    }
    await output.sync()
  } finally {
    await output.close()
  }
}

async function checksumOf(path: string, file: HubFile, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted()
  const job = { path, like: file.checksum }
  if (file.bytes < threadFromBytes) return checksum(job)

  const worker = createWorker<ChecksumJobs>('checksum', import.meta.url)
  const stop = () => void worker.stop()
  signal.addEventListener('abort', stop)
  try {
    return await worker.run('checksum', job)
  } finally {
    signal.removeEventListener('abort', stop)
    await worker.stop()
  }
}
