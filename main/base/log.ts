import {
  appendFileSync,
  existsSync,
  readFileSync,
  renameSync,
  statSync,
  truncateSync,
} from 'node:fs'
import type { Clock } from './clock.ts'
import { messageOf } from './failures.ts'

/** For failures that no caller is waiting to hear of. Never give it a key or a note's text. */
export interface Log {
  failure(doing: string, error: unknown): void
}

const largestLogBytes = 2 * 1024 * 1024

export function createLog(path: string, clock: Clock): Log {
  return {
    failure(doing, error) {
      const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error
      const detail = cause instanceof Error ? (cause.stack ?? cause.message) : String(cause)
      const entry = `${clock.now().toISOString()} ${doing}: ${messageOf(error)}\n${detail}\n`
      try {
        appendFileSync(path, entry, { mode: 0o600 })
        if (statSync(path).size > largestLogBytes) renameSync(path, `${path}.1`)
      } catch (logError) {
        process.stderr.write(`croft: ${doing}: ${messageOf(error)} (${messageOf(logError)})\n`)
      }
    },
  }
}

/** Drops every entry from that moment on. An entry does not say whose things it speaks of. */
export function cutLog(path: string, since: string): void {
  for (const file of [path, `${path}.1`].filter((each) => existsSync(each))) {
    // One character for each byte, so that an index is an offset.
    const starts = readFileSync(file, 'latin1').matchAll(/^\d{4}-\d\d-\d\dT[\d:.]+Z(?= )/gm)
    const first = [...starts].find(([at]) => at >= since)
    if (first) truncateSync(file, first.index)
  }
}
