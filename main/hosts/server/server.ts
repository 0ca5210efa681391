import { EventEmitter, once } from 'node:events'
import * as http from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { systemClock } from '../../base/clock.ts'
import { messageOf, systemCode } from '../../base/failures.ts'
import { newSecret } from '../../base/ids.ts'
import { CroftError } from '../../contract/index.ts'
import type { Runtime } from '../runtime/index.ts'
import { createRoutes, listenerOf } from './routes.ts'

/** How long a closing server waits for clients to take their replies. */
const farewellMs = 2000

export interface Server {
  url: string
  /** The home's key: see `Credentials`. It ends with this process. */
  token: string
  /** Whether a request has been taken and not yet answered. Event streams do not count. */
  isAnswering(): boolean
  /** Resolves when `isAnswering` is false. */
  answered(): Promise<void>
  /** Takes no further request. Those already taken go on. */
  stopTaking(): void
  /** Sends the last replies, and hangs up on everyone. */
  close(): Promise<void>
}

/** Listens on loopback, on the first of `ports` that is free. Port 0 is any free one. */
export async function startServer(runtime: Runtime, ports: number[]): Promise<Server> {
  const token = newSecret()
  const requests = trackRequests()
  const { toStream: onStream, toHold: onHold } = requests
  const answer = listenerOf(createRoutes({ runtime, clock: systemClock, token, onStream, onHold }))

  let isOpen = true

  function take(request: http.IncomingMessage, response: http.ServerResponse): void {
    if (!isOpen) {
      request.socket.destroy()
      return
    }
    requests.add(response)
    // From here on the request is counted, which is what a client takes "100 Continue" to mean.
    if (request.headers.expect) response.writeContinue()
    void answer(request, response)
  }

  const server = http.createServer({ requireHostHeader: false }, take).on('checkContinue', take)
  // A script that pauses between calls would otherwise race the closing of its idle connection,
  // and could not know whether its call had been made.
  server.keepAliveTimeout = 0
  await listen(server, ports)
  const { port } = server.address() as AddressInfo
  runtime.shield(port)

  return {
    url: `http://127.0.0.1:${port}`,
    token,
    isAnswering: requests.isAnswering,
    answered: requests.answered,
    stopTaking: () => void (isOpen = false),
    async close() {
      isOpen = false
      await Promise.race([requests.endAll(), sleep(farewellMs, undefined, { ref: false })])
      server.close().closeAllConnections()
    },
  }
}

function trackRequests() {
  const calls = new Set<http.ServerResponse>()
  const streams = new Set<http.ServerResponse>()
  const holds = new Set<http.ServerResponse>()
  const changes = new EventEmitter()

  async function until(isDone: () => boolean): Promise<void> {
    while (!isDone()) await once(changes, 'change')
  }

  function forget(response: http.ServerResponse): void {
    calls.delete(response)
    streams.delete(response)
    holds.delete(response)
    changes.emit('change')
  }

  return {
    add: (response: http.ServerResponse) => {
      calls.add(response)
      response.on('close', () => forget(response))
    },
    toStream: (response: http.ServerResponse) => {
      forget(response)
      streams.add(response)
    },
    toHold: (response: http.ServerResponse) => void holds.add(response),
    isAnswering: () => calls.size > 0,
    answered: () => until(() => calls.size === 0),
    endAll: () => {
      for (const response of [...streams, ...holds]) response.end()
      return until(() => calls.size + streams.size === 0)
    },
  }
}

async function listen(server: http.Server, [port = 0, ...others]: number[]): Promise<void> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening')
  } catch (cause) {
    if (others.length > 0) return listen(server, others)

    const why = systemCode(cause) === 'EADDRINUSE' ? 'it is in use' : messageOf(cause)
    throw new CroftError('runtime_unavailable', `Croft cannot listen on port ${port}: ${why}.`, {
      remedy: 'Choose another with --port; 0 takes any free one.',
      cause,
    })
  }
}
