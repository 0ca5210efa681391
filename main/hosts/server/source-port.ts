import { once } from 'node:events'
import * as http from 'node:http'
import type { AddressInfo } from 'node:net'
import { networkInterfaces } from 'node:os'
import { Hono } from 'hono'
import { messageOf, systemCode } from '../../base/failures.ts'
import { CroftError, type Listening, senseLimits } from '../../contract/index.ts'
import type { Runtime, SourcePort } from '../runtime/index.ts'
import { credentialsOf } from './credentials.ts'
import { readRequest } from './request-body.ts'
import { fail, listenerOf, refuseRoute, reply, type Routes } from './routes.ts'

const patienceMs = 10_000
const mostConnections = 200

/** The one port that faces the network. It knows no token but a source's, and serves no page. */
export async function openSourcePort(
  runtime: Runtime,
  { address, port }: Listening,
): Promise<SourcePort> {
  const app = new Hono<Routes>()
  app.post('/api/:method', async ({ req, env }) => {
    const method = req.param('method')
    const source = runtime.identifySource(credentialsOf(req.raw.headers).token, method)
    const input = await readRequest(env.incoming, senseLimits.requestBytes)
    return reply(await runtime.call(source, method, input))
  })
  app.all('*', refuseRoute).onError((error, { env }) => {
    // A stranger is not listened to for any longer.
    env.outgoing.shouldKeepAlive = false
    return fail(error)
  })

  const answer = listenerOf(app)
  const timeouts = { requestTimeout: patienceMs, headersTimeout: patienceMs }
  const server = http.createServer(timeouts, (request, response) => void answer(request, response))
  server.maxConnections = mostConnections
  try {
    await once(server.listen(port, address), 'listening')
  } catch (cause) {
    const why = systemCode(cause) === 'EADDRINUSE' ? 'it is in use' : messageOf(cause)
    const message = `Croft cannot listen for sources on port ${port}: ${why}.`
    throw new CroftError('runtime_unavailable', message, { remedy: 'Choose another.', cause })
  }

  const bound = (server.address() as AddressInfo).port
  return {
    urls: hostsOf(address).map((host) => `http://${host}:${bound}`),
    async close() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}

function hostsOf(address: string): string[] {
  if (address !== '0.0.0.0' && address !== '::')
    return [address.includes(':') ? `[${address}]` : address]
  const all = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? [])
  const outward = all.filter(({ family, internal }) => family === 'IPv4' && !internal)
  return outward.length > 0 ? outward.map((each) => each.address) : ['127.0.0.1']
}
