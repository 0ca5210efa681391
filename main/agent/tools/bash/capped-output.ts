import { stripVTControlCharacters } from 'node:util'
import { plural } from '../../../base/text.ts'

/** The start and the end of what a program prints, in bounded memory. */
export interface CappedOutput {
  add(chunk: Buffer): void
  text(): string
}

export function createCappedOutput(keptBytes: number): CappedOutput {
  let head = Buffer.alloc(0)
  let tail = Buffer.alloc(0)
  let total = 0

  return {
    add(chunk) {
      total += chunk.length
      const room = keptBytes - head.length
      if (room > 0) head = Buffer.concat([head, chunk.subarray(0, room)])
      tail = Buffer.concat([tail, chunk.subarray(room).subarray(-keptBytes)]).subarray(-keptBytes)
    },

    text() {
      const leftOut = total - head.length - tail.length
      if (leftOut === 0) return readable(Buffer.concat([head, tail]))

      // A cut may have gone through a character.
      const start = readable(head).replace(/\uFFFD$/, '')
      const end = readable(tail).replace(/^\uFFFD{1,3}/, '')
      return `${start}\n[Output cut: ${plural(leftOut, 'byte')} left out here.]\n${end}`
    },
  }
}

/** Colours and cursor movements mean nothing to a model, and some servers refuse a NUL. */
function readable(bytes: Buffer): string {
  return stripVTControlCharacters(bytes.toString())
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '\uFFFD')
}
