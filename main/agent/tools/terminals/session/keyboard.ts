import { writeSync } from 'node:fs'
import { systemCode } from '../../../../base/failures.ts'
import { CroftError, terminalLimits } from '../../../../contract/index.ts'

/** A terminal's input. node-pty's own queue has no limit, and spins while a program does not read. */
export interface Keyboard {
  /** Takes all of it, or refuses all of it. */
  type: (bytes: Buffer) => void
  /** The terminal's reply to a query. A program that asks and never reads goes without. */
  answer: (reply: string) => void
  unplug(): void
}

const interrupt = Buffer.from('\x03')
const mostUnreadReplies = 1000
const retryMs = { least: 1, most: 50 }

export function createKeyboard(terminal: number): Keyboard {
  let queue: Buffer[] = []
  let unreadBytes = 0
  let retry: NodeJS.Timeout | undefined
  let isUnplugged = false

  function enqueue(bytes: Buffer): void {
    queue.push(bytes)
    unreadBytes += bytes.length
    if (!retry) flush(retryMs.least)
  }

  function flush(delayMs: number): void {
    retry = undefined
    for (let next = queue[0]; next; next = queue[0]) {
      const written = writeSome(terminal, next)
      if (written === 0) {
        retry = setTimeout(flush, delayMs, Math.min(delayMs * 2, retryMs.most))
        return
      }

      delayMs = retryMs.least
      unreadBytes -= written
      if (written === next.length) queue.shift()
      else queue[0] = next.subarray(written)
    }
  }

  function discard(): void {
    clearTimeout(retry)
    retry = undefined
    queue = []
    unreadBytes = 0
  }

  return {
    type(bytes) {
      if (isUnplugged || bytes.length === 0) return
      // Ctrl-C must not wait behind the very paste that it is meant to stop.
      if (bytes.equals(interrupt)) discard()

      if (unreadBytes + bytes.length > terminalLimits.unreadBytes) {
        throw new CroftError('busy', 'The program has not read what was typed before.', {
          remedy: 'Wait for it, or press Ctrl-C.',
        })
      }
      enqueue(bytes)
    },
    answer(reply) {
      if (!isUnplugged && queue.length < mostUnreadReplies) enqueue(Buffer.from(reply))
    },
    unplug() {
      isUnplugged = true
      discard()
    },
  }
}

function writeSome(terminal: number, bytes: Buffer): number {
  try {
    return writeSync(terminal, bytes)
  } catch (error) {
    // The terminal is full, or its program has just ended and the keyboard is about to be unplugged.
    if (['EAGAIN', 'EIO', 'EBADF'].includes(systemCode(error) ?? '')) return 0
    throw error
  }
}
