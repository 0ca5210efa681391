import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import * as http from 'node:http'
import { connect, isIP, type Socket } from 'node:net'
import { type Duplex, pipeline } from 'node:stream'
import { messageOf, systemCode } from '../../base/failures.ts'
import { CroftError } from '../../contract/index.ts'
import {
  objectionToAddress,
  objectionToName,
  parseHost,
  type Rules,
  showEndpoint,
} from './addresses.ts'
import type { Endpoint } from './loopback.ts'

/** The world beyond the proxy. */
export interface Outside {
  resolve(host: string): Promise<string[]>
  connect(address: string, port: number): Socket
}

interface ProxyNeeds {
  /** Asked for every connection. */
  rules: () => Rules
  ownPorts: ReadonlySet<number>
  onRefusal: (target: string, reason: string) => void
  outside?: Outside
}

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

const connectPatienceMs = 10_000
const hopByHop = /^(proxy-.*|connection|keep-alive|te|trailer|upgrade|expect|host)$/i

const realOutside: Outside = {
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  connect: (host, port) => connect({ host, port, allowHalfOpen: true, noDelay: true }),
}

export function createProxy(needs: ProxyNeeds): Proxy {
  const { rules, ownPorts, onRefusal, outside = realOutside } = needs
  const clients = new Set<Duplex>()
  const upstreams = new Map<Socket, () => string | undefined>()

  function refusal(target: Endpoint, reason: string): CroftError {
    onRefusal(showEndpoint(target), reason)
    return new CroftError('forbidden', `Croft refused ${showEndpoint(target)}. ${reason}`)
  }

  /** Connects to the very address that was judged, so a name cannot change its meaning between. */
  async function reach(target: Endpoint): Promise<Socket> {
    const early = objectionToName(target, rules())
    if (early) throw refusal(target, early)

    const objectionTo = (address: string) =>
      objectionToName(target, rules()) ?? objectionToAddress(target, address, rules(), ownPorts)
    const addresses = isIP(target.host) ? [target.host] : await outside.resolve(target.host)
    let failure: unknown
    for (const address of addresses) {
      if (objectionTo(address)) continue
      try {
        return await dial(address, target.port, () => objectionTo(address))
      } catch (error) {
        failure = error
      }
    }

    const reason = failure ? undefined : addresses.map(objectionTo).find(Boolean)
    throw reason ? refusal(target, reason) : new Error(systemCode(failure) ?? 'no answer')
  }

  async function dial(address: string, port: number, objection: () => string | undefined) {
    const upstream = outside.connect(address, port)
    upstreams.set(upstream, objection)
    upstream.on('error', () => upstream.destroy()).on('close', () => upstreams.delete(upstream))
    try {
      await once(upstream, 'connect', { signal: AbortSignal.timeout(connectPatienceMs) })
      return upstream
    } catch (error) {
      upstream.destroy()
      throw error
    }
  }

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
    review() {
      for (const [upstream, objection] of upstreams) {
        if (objection()) upstream.destroy(new Error('the network settings have changed'))
      }
    },
    close() {
      for (const socket of [...clients, ...upstreams.keys()]) socket.destroy()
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
