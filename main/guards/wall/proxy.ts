import { once } from 'node:events'
import * as http from 'node:http'
import type { Socket } from 'node:net'
import { type Duplex, pipeline } from 'node:stream'
import { messageOf } from '../../base/failures.ts'
import { CroftError } from '../../contract/index.ts'
import { parseHost } from './addresses.ts'
import { createDialler, type DiallerNeeds } from './dialler.ts'
import type { Endpoint } from './loopback.ts'

/** One agent's only way to the network. */
export interface Proxy {
  /** Takes a connection that speaks HTTP to a proxy. */
  take(client: Socket): void
  /** Takes a connection that was made straight to a granted port. */
  forward(client: Socket, target: Endpoint): void
  /** Cuts the connections that the rules no longer allow. */
  review(): void
  close(): void
}

const hopByHop = /^(proxy-.*|connection|keep-alive|te|trailer|upgrade|expect|host)$/i

export function createProxy(needs: DiallerNeeds): Proxy {
  const dialler = createDialler(needs)
  const { reach } = dialler
  const clients = new Set<Duplex>()

  async function relay(request: http.IncomingMessage, response: http.ServerResponse) {
    const url = URL.parse(request.url ?? '')
    const upstream = await reach(targetOf(url?.protocol === 'http:' ? url.host : '', 80))
    if (!url || response.destroyed) return void upstream.destroy()
    response.on('close', () => upstream.destroy())

    const onward = http.request({
      createConnection: () => upstream,
      method: request.method,
      path: url.pathname + url.search,
      headers: ['Host', url.host, ...endToEnd(request.rawHeaders), 'Connection', 'close'],
    })
    onward.on('error', () => response.headersSent && response.destroy())
    request.pipe(onward)

    const [answer] = (await once(onward, 'response')) as [http.IncomingMessage]
    response.writeHead(answer.statusCode ?? 502, endToEnd(answer.rawHeaders)).flushHeaders()
    pipeline(answer, response, () => upstream.destroy())
  }

  async function tunnel(request: http.IncomingMessage, client: Duplex, head: Buffer) {
    const upstream = await reach(targetOf(request.url ?? '', 443))
    client.write('HTTP/1.1 200 Connection established\r\n\r\n')
    upstream.write(head)
    splice(client, upstream)
  }

  const server = http.createServer({ requestTimeout: 0 }, (request, response) => {
    relay(request, response).catch((error: unknown) => {
      const { status, phrase, text } = explain(error)
      if (response.headersSent) response.destroy()
      else response.writeHead(status, phrase, { 'Content-Type': plainText }).end(text)
    })
  })
  server.on('connect', (request, client, head) => {
    tunnel(request, client, head).catch((error: unknown) => refuseRaw(client, error))
  })

  function track(client: Socket): Socket {
    clients.add(client)
    client.allowHalfOpen = true
    client.on('error', () => client.destroy()).on('close', () => clients.delete(client))
    return client.setNoDelay(true)
  }

  return {
    take: (client) => void server.emit('connection', track(client)),
    forward(client, target) {
      track(client)
      reach(target).then(
        (upstream) => splice(client, upstream),
        (error: unknown) => refuseRaw(client, error),
      )
    },
    review: dialler.review,
    close() {
      for (const client of clients) client.destroy()
      dialler.close()
    },
  }
}

function targetOf(authority: string, usualPort: number): Endpoint {
  const parsed = parseHost(authority)
  if (parsed) return { host: parsed.host, port: parsed.port ?? usualPort }
  const message =
    "This is Croft's proxy. Ask it for an http:// address, or to CONNECT to host:port."
  throw new CroftError('invalid_input', message)
}

function endToEnd(rawHeaders: string[]): string[] {
  return rawHeaders.filter((_, at) => !hopByHop.test(rawHeaders[at - (at % 2)] ?? ''))
}

function splice(client: Duplex, upstream: Socket): void {
  const cutBoth = (error: Error | null) => {
    if (error) for (const socket of [client, upstream]) socket.destroy()
  }
  if (client.destroyed) return void upstream.destroy()
  pipeline(client, upstream, cutBoth)
  pipeline(upstream, client, cutBoth)
}

const plainText = 'text/plain; charset=utf-8'

/** Of a refused tunnel most programs show only the status line, so the reason goes there too. */
function explain(error: unknown): { status: number; phrase: string; text: string } {
  const isOurs = error instanceof CroftError
  const text = isOurs ? error.message : `Croft could not reach that host: ${messageOf(error)}.`
  const status = !isOurs ? 502 : error.code === 'forbidden' ? 403 : 400
  return { status, phrase: text.replace(/[^ -~]/g, '?'), text: `${text}\n` }
}

function refuseRaw(client: Duplex, error: unknown): void {
  const { status, phrase, text } = explain(error)
  const length = `Content-Length: ${Buffer.byteLength(text)}`
  const head = [`HTTP/1.1 ${status} ${phrase}`, `Content-Type: ${plainText}`, length]
  client.resume().end([...head, 'Connection: close', '', text].join('\r\n'))
}
