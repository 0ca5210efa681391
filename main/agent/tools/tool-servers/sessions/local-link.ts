import { spawn } from 'node:child_process'
import type { Readable } from 'node:stream'
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import { JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js'
import { parseJsonAs } from '../../../../base/json.ts'
import type { Launch } from '../../../../contract/index.ts'
import { serverLimits, serverWaits } from '../limits.ts'
import { type Link, type OnOutage, Outage } from './link.ts'

/** Far more than is shown, so that a secret is whole when it is looked for. */
const keptCharacters = serverLimits.entryCharacters

/**
 * Not the SDK's own stdio transport, which adds Croft's environment to the wall's and does not
 * tell how the process ended.
 */
export function localLink({ file, args, cwd, env }: Launch, onOutage: OnOutage): Link {
  const child = spawn(file, args, { cwd, env, windowsHide: true })
  const closed = new Promise((resolve) => child.once('close', resolve))
  let asides = ''
  let junkBytes = 0

  const note = (text: string) => void (asides = (asides + text).slice(-keptCharacters))

  const transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(transport.onclose?.()),
    send(message) {
      child.stdin.write(`${JSON.stringify(message)}\n`)
      return Promise.resolve()
    },
  }

  /** Many servers print a banner or a log line among their messages, so a little is let pass. */
  function onLine(line: string): void {
    const message = line.includes('{') ? parseJsonAs(JSONRPCMessageSchema, line.trim()) : undefined
    junkBytes = message ? 0 : junkBytes + line.length + 1
    if (message) transport.onmessage?.(message)
    else note(`${line}\n`)

    if (junkBytes > serverLimits.junkBytes) stopReading('keeps printing what is not MCP')
  }

  function stopReading(why: string): void {
    onOutage(new Outage(why))
    child.stdout.destroy()
  }

  readLines(child.stdout, onLine, () =>
    stopReading(`sent a message of over ${serverLimits.messageBytes / 2 ** 20} MB`),
  )
  child.stderr.setEncoding('utf8').on('data', note)
  // The pipe breaks only when the process has stopped reading, which its end or a time limit reports.
  child.stdin.on('error', () => undefined)
  child.on('error', ({ message }) =>
    onOutage(new Outage('could not be started', { said: message })),
  )
  child.on('close', (status, signal) =>
    onOutage(
      new Outage(signal ? `was ended by ${signal}` : `exited with status ${String(status)}`),
    ),
  )

  function kill(): void {
    child.kill('SIGKILL')
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy()
  }

  return {
    transport,
    asides: () => asides,
    async end(grace) {
      const timer = grace ? setTimeout(kill, serverWaits.graceMs) : undefined
      if (grace) child.stdin.end()
      else kill()

      await closed
      clearTimeout(timer)
    },
  }
}

function readLines(stream: Readable, onLine: (line: string) => void, onOverflow: () => void): void {
  let unfinished = ''

  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const [first = '', ...others] = chunk.split('\n')
    const lines = [unfinished + first, ...others]
    unfinished = lines.pop() ?? ''

    for (const line of lines) if (!stream.destroyed) onLine(line)
    if (unfinished.length > serverLimits.messageBytes) onOverflow()
  })
}
