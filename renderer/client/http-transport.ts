import { createParser } from 'eventsource-parser'
import type { CroftEvent, Envelope, Failure } from '../../main/contract/index.ts'
import { pause } from './pause.ts'

const reconnectMs = 1000
/** A browser lets only small requests outlive their page. */
const mostKeptAliveCharacters = 16_000

const unreachable: Failure = {
  code: 'runtime_unavailable',
  message: 'Croft is not answering.',
  remedy: 'Check that croft serve is still running.',
}

export async function post(path: string, input: unknown, token?: string): Promise<Envelope> {
  try {
    const body = JSON.stringify(input)
    const response = await fetch(`/api/${path}`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', ...bearer(token) },
      body,
      keepalive: path === 'people.keepDraft' && body.length < mostKeptAliveCharacters,
    })
    return (await response.json()) as Envelope
  } catch {
    return { ok: false, error: unreachable }
  }
}

// EventSource cannot send a token, so the stream is read through fetch.
export async function followEvents(
  token: string,
  listener: (event: CroftEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  let lastEventId: string | undefined

  /** Returns why the stream was refused, or nothing if Croft ended it. */
  async function readStream(): Promise<Failure | undefined> {
    const headers = { ...bearer(token), ...(lastEventId && { 'Last-Event-ID': lastEventId }) }
    const response = await fetch('/api/events', { headers, signal, cache: 'no-store' })
    if (!response.ok || !response.body) {
      const refusal = (await response.json()) as Envelope
      return refusal.ok ? unreachable : refusal.error
    }

    // On the first connection too: whatever was read before it may have changed unannounced.
    listener({ type: 'stream.reset' })

    const parser = createParser({
      onEvent({ id, data }) {
        lastEventId = id ?? lastEventId
        if (data !== '') listener(JSON.parse(data) as CroftEvent)
      },
    })
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      parser.feed(chunk.value)
    }
    return undefined
  }

  for (;;) {
    const error = await readStream().catch(() => unreachable)
    if (signal.aborted) return
    // Croft is closing, or the token has ended. Asking again at once tells which.
    if (!error) continue

    listener({ type: 'stream.lost', error })
    if (error.code === 'unauthorized') return
    await pause(reconnectMs)
  }
}

function bearer(token: string | undefined): Record<string, string> {
  return token === undefined ? {} : { Authorization: `Bearer ${token}` }
}
