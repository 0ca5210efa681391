import { z } from 'zod'
import { decodeText, plural, type TextEncoding } from '../../../base/text.ts'
import { CroftError, type ImageBlock, limits } from '../../../contract/index.ts'
import { type ActionOutput, type Tool, wordless } from '../../../guards/pipeline/index.ts'
import { toolArguments, wholeNumber } from '../arguments.ts'
import { binaryFile, imageTypeOf, isBinary } from './file-contents.ts'
import { fileLimits, inMegabytes } from './limits.ts'
import { chunksOf, type Line, scanLines, startOf } from './line-stream.ts'
import { locate, type Location } from './locations.ts'
import { failureOf, noSuchFile, openFile } from './open-file.ts'

const input = toolArguments(
  {
    file_path: z.string().describe('Absolute, relative to my workspace, or folder://<role>/<path>'),
    offset: wholeNumber.optional().describe('First line, from 1'),
    limit: wholeNumber.optional().describe('Number of lines'),
    column: wholeNumber.optional().describe('First character, for a line that was cut'),
  },
  { path: 'file_path' },
)
type Input = z.infer<typeof input>

export const read: Tool<Input> = {
  name: 'Read',
  description: 'I read a text file as numbered lines, or look at an image. Not for my notes.',
  offeredWith: ['Read'],
  input,
  async plan(range, actor) {
    const location = await locate(range.file_path, actor)
    return {
      summary: `Read ${location.name}`,
      admittedBy: ['Read'],
      effects: [{ kind: 'file', access: 'read', path: location.path }],
      governed: wordless,
      run: (signal) => readFile(location, range, signal).catch(failureOf(location.name, 'read')),
    }
  },
}

async function readFile(
  location: Location,
  range: Input,
  signal: AbortSignal,
): Promise<ActionOutput> {
  const file = await openFile(location)
  if (!file) throw noSuchFile(location.name)

  try {
    // As much as Edit would take, so that both settle on the same encoding.
    const start = await startOf(file.handle, fileLimits.changeBytes, signal)
    const mediaType = imageTypeOf(start)
    if (mediaType) return showImage(location.name, mediaType, start)
    if (isBinary(start)) throw binaryFile(location.name)

    const texts = decoded(chunksOf(file.handle, signal), encodingOf(start))
    return { text: await showLines(location.name, texts, range) }
  } finally {
    await file.handle.close()
  }
}

function showImage(name: string, mediaType: ImageBlock['mediaType'], bytes: Buffer): ActionOutput {
  if (bytes.length > limits.imageBytes) {
    const message = `The image "${name}" is over the limit of ${inMegabytes(limits.imageBytes)}.`
    throw new CroftError('too_large', message, { remedy: 'Ask your person for a smaller copy.' })
  }
  return {
    text: `"${name}" is an image (${mediaType}, ${plural(bytes.length, 'byte')}).`,
    images: [{ type: 'image', mediaType, data: bytes.toString('base64') }],
  }
}

function encodingOf(start: Buffer): TextEncoding {
  if (start.length <= fileLimits.changeBytes) return decodeText(start).encoding

  // The cut may have split a UTF-8 character, which would make the text look like Windows-1252.
  const lastCharacter = start.findLastIndex((byte) => byte < 0x80 || byte >= 0xc0)
  return decodeText(start.subarray(0, lastCharacter)).encoding
}

async function* decoded(chunks: AsyncIterable<Buffer>, encoding: TextEncoding) {
  const decoder = new TextDecoder(encoding)
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true })
  yield decoder.decode()
}

async function showLines(name: string, texts: AsyncIterable<string>, range: Input) {
  // Models send 0 for an option that they do not mean to set.
  const firstLine = range.offset || 1
  const mostLines = Math.min(range.limit || Infinity, fileLimits.readLines)
  const skip = (range.column || 1) - 1
  const width = mostLines === 1 ? fileLimits.outputCharacters : fileLimits.readLineCharacters

  const rows: string[] = []
  let room: number = fileLimits.outputCharacters
  const total = await scanLines(texts, { firstLine, skip, width }, (line) => {
    const row = numbered(line, skip)
    room -= row.length + 1
    if (rows.length === mostLines || (room < 0 && rows.length > 0)) return false
    rows.push(row)
    return true
  })

  if (total === 0) return `[The file "${name}" is empty.]`
  if (total === undefined) {
    rows.push(`[More lines follow. Read on with offset ${firstLine + rows.length}.]`)
  } else if (rows.length === 0) {
    const message = `"${name}" has only ${plural(total, 'line')}, so none is at offset ${firstLine}.`
    throw new CroftError('invalid_input', message)
  }
  return rows.join('\n')
}

function numbered({ number, text, length }: Line, skip: number): string {
  const kept = text.replace(/[\ud800-\udbff]$/, '').toWellFormed()
  const next = skip + kept.length
  if (next >= length) return `${number}\t${kept}`

  const how = `offset ${number}, limit 1, column ${next + 1}`
  return `${number}\t${kept}… [${plural(length - next, 'more character')}: Read with ${how}]`
}
