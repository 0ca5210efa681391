import { CroftError, terminalLimits } from '../../../main/contract/index.ts'

type Send = (piece: { data: string; binary: boolean }) => Promise<unknown>
type Typing = (data: string, binary?: boolean) => void

/**
 * Calls can overtake each other, so one is sent at a time, and what is typed meanwhile goes in the
 * next. After a failure the rest is dropped: half a command is worse than none.
 */
export function createTyping(send: Send, onFailure: (error: unknown) => void): Typing {
  const queue: Parameters<Send>[0][] = []
  let isSending = false

  async function sendAll(): Promise<void> {
    isSending = true
    try {
      for (let piece = queue.shift(); piece; piece = queue.shift()) await send(piece)
    } catch (error) {
      queue.length = 0
      onFailure(error)
    }
    isSending = false
  }

  return (data: string, binary = false): void => {
    const most = terminalLimits.writeCharacters
    if (data.length > most) {
      const message = `That is over ${most.toLocaleString('en')} characters, so nothing was pasted.`
      onFailure(new CroftError('too_large', message, { remedy: 'Save it as a file instead.' }))
      return
    }

    const last = queue.at(-1)
    if (last?.binary === binary && last.data.length + data.length <= most) last.data += data
    else queue.push({ data, binary })
    if (!isSending) void sendAll()
  }
}

/** A control character in a paste could end it early, and have the rest run as commands. */
export function pasteable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n\r]/gu, '')
}
