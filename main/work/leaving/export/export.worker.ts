import { pipeline, Readable } from 'node:stream'
import { workerData } from 'node:worker_threads'
import { createGzip } from 'node:zlib'
import { openReader } from '../../../base/store/index.ts'
import { serveJobs } from '../../../base/workers.ts'
import type { ExportSummary } from '../../../contract/index.ts'
import {
  type Entry,
  entryOf,
  folderEntries,
  jsonEntry,
  tarOf,
} from '../../../base/archives/index.ts'
import { conversationEntries } from './conversation-entries.ts'
import { noteEntries } from './note-entries.ts'
import type { ExportPlan } from './plan.ts'
import { readmeOf } from './readme.ts'
import { recordEntries } from './record-entries.ts'
import { shareEntries } from './share-entries.ts'

const pieceBytes = 2 * 1024 * 1024
const omissionsInSummary = 20

const plan = workerData as ExportPlan
const leftOut: ExportSummary['leftOut'] = []
let files = 0
let archive: AsyncIterator<Buffer> | undefined

async function* entries(): AsyncGenerator<Entry> {
  yield entryOf('README.md', readmeOf(plan))
  for (const [path, value] of Object.entries(plan.documents)) yield jsonEntry(path, value)

  const reader = openReader(plan.database)
  try {
    yield* conversationEntries(reader, plan.person, plan.writings)
    if (plan.writings) {
      yield* noteEntries(reader, plan.writings)
    } else {
      yield* shareEntries(reader, plan.person.id)
      yield* recordEntries(reader, plan.person.id)
    }
  } finally {
    reader.close()
  }

  for (const folder of plan.folders)
    yield* folderEntries(folder, (what, why) => void leftOut.push({ what, why }))
  yield jsonEntry('left-out.json', leftOut)
}

async function* counted(all: AsyncIterable<Entry>): AsyncGenerator<Entry> {
  for await (const entry of all) {
    if (!entry.path.endsWith('/')) files++
    yield entry
  }
}

/** One gzip stream, whose checksum comes last: any reader notices an archive that was cut short. */
function openArchive(): AsyncIterator<Buffer> {
  const tar = Readable.from(tarOf(counted(entries()), plan.title, plan.at), { objectMode: false })
  // A failure destroys the last stream with it, and so reaches whoever reads that.
  return pipeline(tar, createGzip({ chunkSize: 256 * 1024 }), () => undefined).iterator()
}

/** Null in a thread that was started anew, after the export had waited too long. */
async function piece({ isFirst }: { isFirst: boolean }) {
  if (isFirst) archive = openArchive()
  if (!archive) return null

  const chunks: Buffer[] = []
  let summary: ExportSummary | undefined
  for (let bytes = 0; bytes < pieceBytes && !summary;) {
    const next = await archive.next()
    if (next.done) {
      summary = {
        files,
        leftOut: leftOut.slice(0, omissionsInSummary),
        leftOutCount: leftOut.length,
      }
    } else {
      chunks.push(next.value)
      bytes += next.value.length
    }
  }
  return { data: Buffer.concat(chunks).toString('base64'), summary }
}

const jobs = { piece }

export type ExportJobs = typeof jobs

serveJobs(jobs)
