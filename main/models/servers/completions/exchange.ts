import type { IncomingMessage } from 'node:http'
import { jsonOrText } from '../../../base/json.ts'
import { Overflow } from '../../requests.ts'
import { dialects } from '../dialects.ts'
import { endpointOf } from '../http/addresses.ts'
import type { ModelConnection } from '../http/connection.ts'
import { openingCharacters } from '../http/faults.ts'
import { failureOf, readUpTo, send, succeeded } from '../http/send.ts'
import { amend, amendmentFor } from './amendments.ts'
import { closingLine, createEventReader } from './events.ts'

/** One request to a model, and what the SDK does not tell about how it went. */
export interface Exchange {
  /** For the SDK, which gets a regular stream. It throws a CroftError for any status but success. */
  fetch: typeof fetch
  /** The start of the body, to explain one that was no stream. */
  opening: string
  /** Whether OpenAI's closing line came. */
  sawDone: boolean
  /** Whether the connection broke during the body. The SDK sees only an early end. */
  broke: boolean
  /** Whether Croft hung up on an event, or a whole reply, that would not end. */
  oversized: boolean
}

/** Room for the longest message with every character escaped. */
const eventCharacters = 16 * 1024 * 1024

export function createExchange(connection: ModelConnection, signal: AbortSignal): Exchange {
  const dialect = dialects[connection.provider.kind]
  const exchange: Exchange = {
    opening: '',
    sawDone: false,
    broke: false,
    oversized: false,
    async fetch(_url, init = {}) {
      return new Response(toStream(chunksOf(await post(connection, init, signal))))
    },
  }

  async function* chunksOf(response: IncomingMessage): AsyncGenerator<unknown, void> {
    const mend = dialect.chunkMender()
    for await (const chunk of rawChunksOf(response)) {
      if (chunk === closingLine) exchange.sawDone = true
      else yield mend(chunk)
    }
  }

  async function* rawChunksOf(response: IncomingMessage): AsyncGenerator<unknown, void> {
    const events = createEventReader()
    let sinceChunk = ''

    for await (const text of watch(response)) {
      const chunks = isJson(exchange.opening) ? [] : events.read(text)
      yield* chunks

      sinceChunk = chunks.length > 0 ? '' : sinceChunk + text
      exchange.oversized = sinceChunk.length > eventCharacters
      if (exchange.oversized) return
    }

    yield* isJson(exchange.opening) ? dialect.streamOf(jsonOrText(sinceChunk)) : events.end()
  }

  async function* watch(response: IncomingMessage): AsyncGenerator<string, void> {
    // Unlike `setEncoding`, this drops a byte order mark.
    const decoder = new TextDecoder()
    try {
      for await (const bytes of response as AsyncIterable<Buffer>) {
        const text = decoder.decode(bytes, { stream: true })
        if (exchange.opening.length < openingCharacters) {
          exchange.opening = (exchange.opening + text).trimStart().slice(0, openingCharacters)
        }
        yield text
      }
    } catch {
      exchange.broke = true
    }
  }

  return exchange
}

/** Judged by the body, since servers that ignore `stream` do not all label theirs truly. */
export function isJson(opening: string): boolean {
  return opening.startsWith('{')
}

/** Asks again at once where the refusal names something that can be changed, and remembers it. */
async function post(
  connection: ModelConnection,
  init: RequestInit,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const url = endpointOf(connection.provider)
  const headers = Object.fromEntries(new Headers(init.headers))
  const amendments = [...connection.amendments]

  for (;;) {
    const body = amend(init.body as string, amendments)
    const response = await send(connection, { url, headers, body }, signal)
    if (succeeded(response)) {
      for (const amendment of amendments) connection.amendments.add(amendment)
      return response
    }

    const complaint = await readUpTo(response, openingCharacters)
    const failure = failureOf(connection, response, complaint)
    const next = failure instanceof Overflow ? undefined : amendmentFor(complaint, body)
    if (!next || amendments.includes(next)) throw failure
    amendments.push(next)
  }
}

/** What is not JSON goes on as text, for the SDK to refuse. */
function toStream(chunks: AsyncIterator<unknown, void>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next()
      if (done) {
        controller.close()
        return
      }

      const data = typeof value === 'string' ? value.replaceAll('\n', ' ') : JSON.stringify(value)
      controller.enqueue(Buffer.from(`data: ${data}\n\n`))
    },
  })
}
