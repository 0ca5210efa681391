import { createServer } from 'node:http'
import type { Socket } from 'node:net'
import { type Context, Hono } from 'hono'
import type { Caller } from '../../base/caller.ts'
import { sha256 } from '../../base/ids.ts'
import { CroftError } from '../../contract/index.ts'
import type { InsideServer, Runtime } from '../runtime/index.ts'
import { callerOf, credentialsOf } from './credentials.ts'
import { addCalls, listenerOf, refuseRoute, type Routes } from './routes.ts'

/** Serves methods and MCP to agents' processes. It has no page, no links and no events. */
export function serveInside(runtime: Runtime): InsideServer {
  const tokenOn = new Map<Socket, string>()

  function identify({ req, env }: Context<Routes>): Caller {
    const credentials = credentialsOf(req.raw.headers)
    if (sha256(credentials.token) !== sha256(tokenOn.get(env.incoming.socket) ?? '')) {
      throw new CroftError('unauthorized', "This socket accepts only its own agent's token.", {
        remedy: 'It is in the file "token", beside the socket.',
      })
    }
    return callerOf(runtime, credentials)
  }

  const app = new Hono<Routes>()
  addCalls(app, runtime, identify)
  app.all('*', refuseRoute)

  const answer = listenerOf(app)
  const server = createServer((request, response) => void answer(request, response))
  server.keepAliveTimeout = 0

  return {
    take(socket, token) {
      tokenOn.set(socket, token)
      server.emit('connection', socket)
      socket.on('close', () => tokenOn.delete(socket)).resume()
    },
    close() {
      for (const socket of tokenOn.keys()) socket.destroy()
    },
  }
}
