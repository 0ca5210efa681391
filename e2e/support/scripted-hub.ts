import { createHash } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tinyGguf } from './tiny-gguf.ts'

/** `hold` and `cut` act halfway through the file. A number is an HTTP status. */
export type HubBehaviour =
  | 'serve'
  | 'hold'
  | 'cut'
  | 'corrupt'
  | 'web-page'
  | 'no-checksum'
  | 'no-ranges'
  | 'no-redirect'
  | 'redirect-loop'
  | number

/** Hugging Face on loopback, with the same file under every name. Give `url` as HF_ENDPOINT. */
export interface ScriptedHub {
  url: string
  /** By default a model that really runs, and says "Hello from a tiny model." */
  file: Buffer
  /** Addresses that end in one of these names get that small file instead, or that status. */
  others: Record<string, string | number>
  /** The offset from which each download was asked for. */
  downloads: number[]
  requests: string[]
  /** Lasts until the next call. `serve` also lets a held download go on. */
  behave(behaviour: HubBehaviour): void
  /** Resolves once a download is being held. */
  held(): Promise<void>
  replace(file: Buffer): void
  close(): Promise<void>
}

const sha256 = (bytes: Buffer | string) => createHash('sha256').update(bytes).digest('hex')

/** The hub keeps a small file in git, and gives its blob id. */
function sendSmall(response: ServerResponse, text: string | number) {
  if (typeof text === 'number') return response.writeHead(text).end()

  const length = Buffer.byteLength(text)
  const blobId = createHash('sha1').update(`blob ${length}\0${text}`).digest('hex')
  response.writeHead(200, { 'Content-Length': length, ETag: `"${blobId}"` }).end(text)
}

export async function startScriptedHub(file: Buffer = tinyGguf()): Promise<ScriptedHub> {
  const changes = new EventEmitter()
  const holding = new Set<ServerResponse>()
  let behaviour: HubBehaviour = 'serve'
  let checksum = sha256(file)

  function answer(request: IncomingMessage, response: ServerResponse) {
    hub.requests.push(`${request.method} ${request.url}`)
    if (typeof behaviour === 'number') return response.writeHead(behaviour).end()
    const other = Object.entries(hub.others).find(([name]) => request.url?.endsWith(name))?.[1]
    if (other !== undefined) return sendSmall(response, other)
    if (behaviour === 'redirect-loop')
      return response.writeHead(307, { Location: request.url }).end()
    if (behaviour === 'web-page') {
      return response.writeHead(200, { 'Content-Type': 'text/html' }).end('<h1>Sign in</h1>')
    }
    if (behaviour === 'no-redirect') return send(request, response, checksum)
    if (request.url === '/storage') return send(request, response, 'a storage hash')

    response.setHeader('X-Linked-Size', hub.file.length)
    if (behaviour !== 'no-checksum') response.setHeader('X-Linked-Etag', `"${checksum}"`)
    response.writeHead(302, { Location: '/storage' }).end()
  }

  async function send(request: IncomingMessage, response: ServerResponse, etag: string) {
    const { length } = hub.file
    const asked = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1] ?? 0)
    const from = behaviour === 'no-ranges' ? 0 : asked
    if (from > 0) response.setHeader('Content-Range', `bytes ${from}-${length - 1}/${length}`)
    response.writeHead(from > 0 ? 206 : 200, { 'Content-Length': length - from, ETag: `"${etag}"` })
    if (request.method === 'HEAD') return response.end()

    hub.downloads.push(asked)
    const half = Math.max(from, Math.floor(length / 2))
    const rest = hub.file.subarray(half)
    await new Promise((resolve) => response.write(hub.file.subarray(from, half), resolve))

    if (behaviour === 'hold') await hold(response)
    if (behaviour === 'cut') response.socket?.end()
    else response.end(behaviour === 'corrupt' ? Buffer.alloc(rest.length, 1) : rest)
  }

  async function hold(response: ServerResponse) {
    holding.add(response)
    response.on('close', () => holding.delete(response))
    changes.emit('held')
    while (behaviour === 'hold') await once(changes, 'behaviour')
  }

  const server = createServer(answer).listen(0, '127.0.0.1')
  await once(server, 'listening')

  const hub: ScriptedHub = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    file,
    others: {},
    downloads: [],
    requests: [],
    behave(next) {
      behaviour = next
      changes.emit('behaviour')
    },
    async held() {
      if (holding.size === 0) await once(changes, 'held')
    },
    replace(next) {
      hub.file = next
      checksum = sha256(next)
    },
    async close() {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
    },
  }
  return hub
}
