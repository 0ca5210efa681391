import { decodeText } from '../../../base/text.ts'
import { CroftError, describeBytes, importLimits } from '../../../contract/index.ts'

/** An element of a file's list, or the one object that the file holds. */
export interface JsonItem {
  /** Counted from 1. */
  number: number
  /** Only its beginning, if it passed a limit. */
  pieces: Buffer[]
  excess: 'size' | 'nesting' | undefined
}

const [quote, backslash, comma, space] = [0x22, 0x5c, 0x2c, 0x20]
const [openList, closeList, openObject, closeObject] = [0x5b, 0x5d, 0x7b, 0x7d]
const piecesOfBeginning = 2

/**
 * Cuts a JSON file into its items without parsing them, so that memory is bounded by the largest
 * and one that is too large or too deep can be stepped over. Gives the items of each chunk.
 */
export async function* jsonItems(
  name: string,
  chunks: AsyncIterable<Buffer>,
): AsyncGenerator<JsonItem[]> {
  const cutter = new Cutter(name)
  for await (const chunk of asUtf8(chunks)) yield cutter.take(chunk)
  cutter.end()
}

/** Undefined where the item is not JSON. */
export function parseItem({ pieces }: JsonItem): unknown {
  const { text } = decodeText(Buffer.concat(pieces))
  try {
    return JSON.parse(text)
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    throw error
  }
}

/** For an item that cannot be parsed: its title, if one stands near its start, and its place. */
export function describeItem({ pieces, number }: JsonItem, file: string): string {
  const beginning = Buffer.concat(pieces.slice(0, piecesOfBeginning)).toString('utf8', 0, 4096)
  const title = /"(?:title|name)"\s*:\s*("(?:[^"\\]|\\.){1,200}")/.exec(beginning)?.[1]
  return `${title ? `${title}, item` : 'Item'} ${number} of ${file}`
}

export const excesses = {
  size: `It is over ${importLimits.conversationBytes / 2 ** 20} MB, the most that one conversation may be.`,
  nesting: `It is nested over ${importLimits.nesting} levels deep.`,
}

class Cutter {
  private readonly name: string
  private offset = 0
  private number = 0
  private hasBegun = false
  private isInList = false
  private depth = 0
  private isInString = false
  private isEscaped = false
  private item: JsonItem | undefined
  private itemBytes = 0

  constructor(name: string) {
    this.name = name
  }

  take(chunk: Buffer): JsonItem[] {
    const items: JsonItem[] = []
    for (let at = 0; at < chunk.length;) {
      this.item ??= this.begin(chunk[at] ?? 0, at)
      if (!this.item) {
        at++
        continue
      }

      const end = this.scan(this.item, chunk, at)
      this.keep(this.item, chunk.subarray(at, end))
      if (end === undefined) break
      items.push(this.item)
      this.item = undefined
      at = end
    }
    this.offset += chunk.length
    return items
  }

  end(): void {
    if (!this.hasBegun) throw this.broken('it is empty')
    if (this.item ?? this.isInList) {
      throw this.broken(`it breaks off after ${describeBytes(this.offset)}`)
    }
  }

  /** Reads a byte between items, and gives the item that it begins, if it does. */
  private begin(byte: number, at: number): JsonItem | undefined {
    if ((byte <= space && byte > 0) || (byte === comma && this.isInList)) return undefined
    if (byte === (this.isInList ? closeList : openList)) {
      this.isInList = !this.isInList
      this.hasBegun = true
      return undefined
    }

    const starts = this.isInList ? '{["-0123456789tfn' : '{'
    if (!starts.includes(String.fromCharCode(byte))) {
      throw this.broken(`it is not JSON at byte ${(this.offset + at + 1).toLocaleString('en')}`)
    }
    this.hasBegun = true
    this.itemBytes = 0
    return { number: ++this.number, pieces: [], excess: undefined }
  }

  /** Where in this chunk the item ends, if it does. Every byte passes here, hence the locals. */
  private scan(item: JsonItem, chunk: Buffer, from: number): number | undefined {
    let { depth, isInString } = this
    let at = this.isEscaped ? from + 1 : from
    let end: number | undefined

    for (; at < chunk.length && end === undefined; at++) {
      const byte = chunk[at]
      if (isInString) {
        if (byte === backslash) at++
        else if (byte === quote) isInString = false
      } else if (byte === quote) isInString = true
      else if (byte === openObject || byte === openList) {
        if (++depth > importLimits.nesting) item.excess ??= 'nesting'
      } else if (depth === 0) {
        if (byte === comma || byte === closeList) end = at
      } else if ((byte === closeObject || byte === closeList) && --depth === 0) end = at + 1
    }

    this.depth = depth
    this.isInString = isInString
    this.isEscaped = at > chunk.length
    return end
  }

  private keep(item: JsonItem, piece: Buffer): void {
    this.itemBytes += piece.length
    if (this.itemBytes > importLimits.conversationBytes) item.excess ??= 'size'
    item.pieces.push(piece)
    if (item.excess) item.pieces.splice(piecesOfBeginning)
  }

  private broken(why: string): CroftError {
    return new CroftError('invalid_input', `${this.name} cannot be read: ${why}.`, {
      remedy: 'Download or unpack the export again.',
    })
  }
}

/** Windows tools save JSON with a byte order mark, or as UTF-16. */
async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let convert: ((chunk: Buffer) => Buffer) | undefined
  for await (const chunk of chunks) {
    const hasMark = !convert && chunk.toString('hex', 0, 3) === 'efbbbf'
    convert ??= converterFor(chunk)
    yield convert(hasMark ? chunk.subarray(3) : chunk)
  }
}

function converterFor([first, second]: Buffer): (chunk: Buffer) => Buffer {
  const isBig = first === 0xfe || first === 0
  if (!isBig && first !== 0xff && second !== 0) return (chunk) => chunk

  const decoder = new TextDecoder(isBig ? 'utf-16be' : 'utf-16le')
  return (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }))
}
