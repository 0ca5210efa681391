import { Readable } from 'node:stream'
import { SSEClientTransport, SseError } from '@modelcontextprotocol/sdk/client/sse.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js'
import { messageOf, systemCode } from '../../../../base/failures.ts'
import type { RemoteDefinition } from '../definition.ts'
import { serverLimits, serverWaits } from '../limits.ts'
import { type Link, type OnOutage, Outage } from './link.ts'

/** How a server of the older kind answers the newer greeting. */
export class WrongTransport extends Outage {}

const checkAddress = 'Check its address, and that it is running.'

/** The SDK follows a redirect only within the origin, so headers reach no other host. */
export function remoteLink({ type, url, headers }: RemoteDefinition, onOutage: OnOutage): Link {
  const options = { requestInit: { headers }, fetch: watchedFetch(type, onOutage) }

  if (type === 'sse') {
    // oxlint-disable-next-line typescript/no-deprecated -- many servers speak only this
    const transport = new SSEClientTransport(new URL(url), options)
    // Its stream is its session: one that is opened again has never been greeted.
    transport.onerror = (error) => {
      if (!(error instanceof SseError)) return
      onOutage(new Outage('has no open event stream', { remedy: checkAddress }))
    }
    return { transport, asides: () => '', end: () => transport.close() }
  }

  const transport = new StreamableHTTPClientTransport(new URL(url), options)
  return {
    transport,
    asides: () => '',
    async end(grace) {
      const timer = setTimeout(() => void transport.close(), serverWaits.graceMs)
      // Saying goodbye only spares the server some memory, so its failure is of no interest.
      if (grace) await Promise.allSettled([transport.terminateSession()])
      clearTimeout(timer)
      await transport.close()
    },
  }
}

/** Names each failure, which the SDK would flatten to text or wait out, and bounds each message. */
function watchedFetch(type: RemoteDefinition['type'], onOutage: OnOutage): FetchLike {
  return async (url, init) => {
    // Streamable HTTP works without the stream on which a server speaks unasked.
    const isNeeded = type === 'sse' || init?.method === 'POST'
    const report = (outage: Outage) => {
      if (isNeeded) onOutage(outage)
      return outage
    }

    const response = await fetch(url, init).catch((error: unknown) => {
      throw report(new Outage('cannot be reached', { said: causeOf(error), remedy: checkAddress }))
    })
    const bounded = new Response(response.body && boundedBody(response, report), response)
    if (response.status < 400 || !isNeeded) return bounded

    throw report(refusal(response.status, await bounded.text()))
  }
}

function refusal(status: number, said: string): Outage {
  if (status === 401 || status === 403) {
    return new Outage(`refused Croft as unauthorized (HTTP ${status})`, {
      said,
      remedy: 'Give it a valid key in its headers. Croft cannot sign in through a browser.',
    })
  }

  const Kind = [400, 404, 405].includes(status) ? WrongTransport : Outage
  return new Kind(`answered with HTTP ${status}`, { said, remedy: checkAddress })
}

function boundedBody(response: Response, report: (outage: Outage) => Outage): ReadableStream {
  const isStream = response.ok && response.headers.get('content-type')?.includes('event-stream')

  async function* chunks(): AsyncGenerator<Uint8Array> {
    let bytes = 0
    try {
      for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
        const endsAnEvent = isStream && /\n\r?\n/.test(Buffer.from(chunk).toString('latin1'))
        bytes = endsAnEvent ? 0 : bytes + chunk.length
        if (bytes > serverLimits.messageBytes) break
        yield chunk
      }
    } catch (error) {
      throw report(
        new Outage('broke off its answer', { said: causeOf(error), remedy: checkAddress }),
      )
    }
    if (bytes <= serverLimits.messageBytes) return
    throw report(new Outage(`sent a message of over ${serverLimits.messageBytes / 2 ** 20} MB`))
  }

  return Readable.toWeb(Readable.from(chunks())) as ReadableStream
}

function causeOf(error: unknown): string {
  if (error instanceof Error && error.cause !== undefined) return causeOf(error.cause)
  return messageOf(error) || (systemCode(error) ?? '')
}
