import { createHash } from 'node:crypto'
import { stat } from 'node:fs/promises'
import { posix } from 'node:path'
import type { z } from 'zod'
import { joined, type ReadEntry, readTar } from '../../base/archives/index.ts'
import { messageOf } from '../../base/failures.ts'
import { parseJsonAs } from '../../base/json.ts'
import { currentFormat } from '../../base/store/index.ts'
import { excerpt } from '../../base/text.ts'
import { type BackupSummary, CroftError } from '../../contract/index.ts'
import * as format from './format.ts'
import { damaged, type Listed, notABackup } from './format.ts'
import type { Gauge } from './progress.ts'
import { type Source, unseal, wrappingOf } from './sealing.ts'

export interface Verified {
  summary: BackupSummary
  entries: Listed[]
}

/** Is handed each entry of the home, and reads its content to the end. */
export type Sink = (path: string, entry: ReadEntry) => Promise<void>

const largestLabel = 64 * 1024
const largestManifest = 400e6

/** Reads a whole archive and writes nothing. It returns only if every entry is as its manifest says. */
export async function verifyArchive(source: Source, gauge: Gauge): Promise<Verified> {
  gauge.begin('verifying', (await stat(source.path)).size)
  return readArchive(source, gauge, async (_path, { content }) => {
    const chunks = content[Symbol.asyncIterator]()
    while (!(await chunks.next()).done);
  })
}

export async function readArchive(source: Source, gauge: Gauge, sink: Sink): Promise<Verified> {
  const found = new Map<string, Listed>()
  let label: format.Label | undefined
  let manifest: format.Manifest | undefined
  let bytes = 0

  for await (const entry of entriesIn(source, gauge)) {
    const { path, size, type } = entry
    if (!label && path !== format.labelPath) throw notABackup()
    if (manifest) throw damaged(`${quoted(path)} is not in its manifest`)
    if (found.has(path)) throw damaged(`${quoted(path)} is in it twice`)
    if (path === format.manifestPath) {
      manifest = parse(format.manifest, await textOf(entry, largestManifest), 'manifest')
      continue
    }
    format.requireWithinLimits(found.size, (bytes += size))

    const hash = createHash('sha256')
    const content = tapped(entry.content, (chunk) => hash.update(chunk))
    if (label) await sink(pathInHome(entry), { ...entry, content })
    else label = labelFrom(await textOf({ ...entry, content }, largestLabel))

    const sha256 = type === 'File' ? hash.digest('hex') : undefined
    found.set(path, {
      path,
      size,
      sha256,
      target: type === 'SymbolicLink' ? entry.target : undefined,
    })
  }

  if (!label) throw notABackup()
  if (!manifest) throw damaged('it has no manifest')
  requireAsListed(found, manifest.entries)

  const summary = {
    path: source.path,
    at: label.at,
    encrypted: (await wrappingOf(source.path)) === 'age',
    bytes: (await stat(source.path)).size,
    files: manifest.entries.filter(({ sha256 }) => sha256).length - 1,
    leftOut: manifest.leftOut.length,
    gaps: manifest.gaps,
  }
  return { summary, entries: manifest.entries }
}

/** With paths that start inside the top folder, and failures of the tar layer named. */
async function* entriesIn(source: Source, gauge: Gauge): AsyncGenerator<ReadEntry> {
  const chunks = unseal(source, (bytes) => gauge.add(bytes))
  let isFirst = true
  try {
    for await (const entry of readTar(chunks)) {
      const [top, ...names] = entry.path.replace(/\/$/, '').split('/')
      if (top !== format.topFolder) throw isFirst ? notABackup() : climbsOut(entry.path)
      isFirst = false
      const path = names.join('/') + (entry.type === 'Directory' ? '/' : '')
      yield { ...entry, path }
    }
  } catch (cause) {
    throw isFirst && !(cause instanceof CroftError) ? notABackup() : named(cause)
  } finally {
    await chunks.return(undefined)
  }
}

function named(cause: unknown): unknown {
  const isNamed = cause instanceof CroftError || (cause instanceof Error && 'syscall' in cause)
  return isNamed ? cause : damaged(messageOf(cause), cause)
}

async function* tapped(chunks: AsyncIterable<Buffer>, tap: (chunk: Buffer) => unknown) {
  try {
    for await (const chunk of chunks) {
      tap(chunk)
      yield chunk
    }
  } catch (cause) {
    throw named(cause)
  }
}

async function textOf({ path, size, content }: ReadEntry, largest: number): Promise<string> {
  if (size > largest) throw damaged(`its ${path} is too large`)
  return (await joined(tapped(content, () => undefined))).toString()
}

function parse<Value>(schema: z.ZodType<Value>, text: string, what: string): Value {
  const value = parseJsonAs(schema, text)
  if (value === undefined) throw damaged(`its ${what} cannot be read`)
  return value
}

function labelFrom(text: string): format.Label {
  const formats = parse(format.formats, text, 'label')
  const [what, found, known] =
    formats.format > format.archiveFormat
      ? ['archive', formats.format, format.archiveFormat]
      : ['database', formats.databaseFormat, currentFormat]
  if (found <= known) return parse(format.label, text, 'label')

  throw new CroftError(
    'home_too_new',
    `This backup is from a newer Croft (${what} format ${found}; this one reads up to ${known}).`,
    { remedy: 'Update Croft. Nothing was changed.' },
  )
}

function pathInHome({ path, type, size, target = '' }: ReadEntry): string {
  const inHome = path.slice(format.homePrefix.length)
  if (!path.startsWith(format.homePrefix) || !format.isInParts(inHome)) throw climbsOut(path)

  if (type === 'SymbolicLink' && !format.staysInside(inHome, target)) throw climbsOut(path)
  if (type === 'File' || (size === 0 && ['Directory', 'SymbolicLink'].includes(type))) return inHome
  throw damaged(`${quoted(path)} is no file, folder or link`)
}

function requireAsListed(found: Map<string, Listed>, listed: Listed[]): void {
  const paths = new Set(listed.map(({ path }) => path))
  for (const path of found.keys()) {
    if (!paths.has(path)) throw damaged(`${quoted(path)} is not in its manifest`)
    for (let above = posix.dirname(path); above !== '.'; above = posix.dirname(above))
      if (found.has(above)) throw climbsOut(path)
  }

  for (const { path, size, sha256, target } of listed) {
    const entry = found.get(path)
    if (!entry) throw damaged(`${quoted(path)} is missing`)
    if (entry.size !== size || entry.sha256 !== sha256 || entry.target !== target)
      throw damaged(`${quoted(path)} is not as its manifest says`)
  }
  if (!found.has(`${format.homePrefix}croft.db`)) throw damaged('it has no database')
}

function climbsOut(path: string): CroftError {
  return damaged(`${quoted(path)} leads out of its place in the home`)
}

function quoted(path: string): string {
  return `"${excerpt(path, 120)}"`
}
