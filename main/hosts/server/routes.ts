import type { ServerResponse } from 'node:http'
import { getRequestListener, type HttpBindings, RequestError } from '@hono/node-server'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { type Context, Hono } from 'hono'
import { z } from 'zod'
import type { Caller, Visitor } from '../../base/caller.ts'
import type { Clock } from '../../base/clock.ts'
import { parseInput, toCroftError } from '../../base/failures.ts'
import {
  CroftError,
  type Envelope,
  httpStatusOf,
  senseLimits,
  signsIn,
} from '../../contract/index.ts'
import { answerWithPageFile } from '../page/index.ts'
import type { Runtime } from '../runtime/index.ts'
import { callerOf, credentialsAtPort, proofOfToken, visitorOf, windowKeyOf } from './credentials.ts'
import { parseLastEventId, streamEvents } from './event-stream.ts'
import { createLinkCodes } from './link-codes.ts'
import { discardRest, readRequest } from './request-body.ts'

export type Routes = { Bindings: HttpBindings }

interface Parts {
  runtime: Runtime
  clock: Clock
  /** The key that the home's address file holds. */
  token: string
  /** Told of each response that has become an event stream, and so will not end by itself. */
  onStream: (response: ServerResponse) => void
  /** Told of each response that stays open in order to keep this process. */
  onHold: (response: ServerResponse) => void
}

export function createRoutes({ runtime, clock, token, onStream, onHold }: Parts): Hono<Routes> {
  const codes = createLinkCodes(clock, runtime.isLive)
  const credentialsIn = ({ req }: Context<Routes>) => credentialsAtPort(req.raw.headers, token)
  const identify = (context: Context<Routes>) => callerOf(runtime, credentialsIn(context))
  const app = new Hono<Routes>()

  function admit(context: Context<Routes>, method: string): Visitor {
    const isBare = context.req.header('Authorization') === undefined
    if (isBare && signsIn(method)) return { atWindow: false }
    return visitorOf(runtime, credentialsIn(context), method)
  }

  /** Whoever can open the home may start Croft and see its picker, passcode or not. */
  function starterOf(context: Context<Routes>): Visitor {
    const { token, agent, atWindow } = credentialsIn(context)
    const hasHomeKey = token === undefined && agent === undefined && !atWindow
    return hasHomeKey
      ? (runtime.unaskedOwner() ?? { atWindow: true })
      : personOnly(identify(context))
  }

  app.use(async (context, next) => {
    refuseOtherSites(context)
    await next()
  })

  app.get('/api/proof', ({ req }) =>
    succeed({ proof: proofOfToken(token, req.query('challenge') ?? '') }),
  )

  app.post('/api/session', async ({ env }) => {
    const input = await readRequest(env.incoming)
    const { code } = parseInput(z.object({ code: z.string() }), input, 'a session')
    codes.redeem(code)
    return succeed({ token: windowKeyOf(token) })
  })

  // A page that was given a person's token needs this to show the picker once that has ended.
  app.post('/api/window', (context) => {
    personOnly(identify(context))
    return succeed({ token: windowKeyOf(token) })
  })

  app.post('/api/link', (context) => {
    const code = codes.issue(starterOf(context))
    return succeed({ link: `http://127.0.0.1:${portOf(context)}/#code=${code}` })
  })

  // A token that never expires is only for an owner who could be anyone at this computer anyway.
  app.post('/api/token', (context) => {
    const owner = starterOf(context).person?.role === 'owner' ? runtime.unaskedOwner() : undefined
    return succeed({ token: owner && runtime.issueToken(owner, 'lasting') })
  })

  app.get('/api/events', (context) => {
    const caller = identify(context)
    const after = parseLastEventId(context.req.header('Last-Event-ID'))
    const { outgoing } = context.env
    const end = () => void outgoing.end()
    streamEvents(outgoing, (listener) => runtime.subscribe(caller, listener, after, end))
    onStream(outgoing)
    return RESPONSE_ALREADY_SENT
  })

  // Counted as a call that is being answered, so a passing owner stays until the client hangs up.
  app.get('/api/hold', (context) => {
    personOnly(identify(context))
    onHold(context.env.outgoing.writeHead(200))
    context.env.outgoing.flushHeaders()
    return RESPONSE_ALREADY_SENT
  })

  addCalls(app, runtime, identify, admit)
  app.get('*', ({ req }) => answerWithPageFile(req.url))
  app.all('*', refuseRoute)
  return app
}

/** The routes that are the same on the port and inside the wall. */
export function addCalls(
  app: Hono<Routes>,
  runtime: Runtime,
  identify: (context: Context<Routes>) => Caller,
  admit: (context: Context<Routes>, method: string) => Visitor = identify,
): void {
  app.post('/api/:method', async (context) => {
    const method = context.req.param('method')
    const visitor = admit(context, method)
    const mostBytes = 'source' in visitor ? senseLimits.requestBytes : undefined
    const input = await readRequest(context.env.incoming, mostBytes)
    return reply(await runtime.call(visitor, method, input))
  })

  app.all('/mcp', async (context) => {
    const caller = identify(context)
    const body = () => readRequest(context.env.incoming)
    // Imported only now, since most commands have no use for the SDK.
    const { answerMcp } = await import('../mcp/index.ts')
    return answerMcp(runtime, caller, context.req.raw, body)
  })

  app.all('/api/*', refuseRoute)

  app.onError(async (error, { env }) => {
    await discardRest(env.incoming)
    return fail(error)
  })
}

export function listenerOf(routes: Hono<Routes>): ReturnType<typeof getRequestListener> {
  return getRequestListener(routes.fetch, {
    // Electron and the model clients need the real Request and Response.
    overrideGlobalObjects: false,
    autoCleanupIncoming: false,
    errorHandler: (error) => fail(error instanceof RequestError ? wrongHost() : error),
  })
}

/** A web page can make a browser call this port, or point its own name at 127.0.0.1. */
function refuseOtherSites(context: Context<Routes>): void {
  const port = portOf(context)
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host)
  const { host = '', origin } = context.env.incoming.headers

  if (!hosts.includes(host.toLowerCase())) throw wrongHost()
  if (origin !== undefined && !hosts.some((own) => origin === `http://${own}`)) {
    throw new CroftError('forbidden', "The request's Origin is another site than Croft's own page.")
  }
}

function wrongHost(): CroftError {
  return new CroftError(
    'forbidden',
    "The request's Host is not the address that Croft listens on.",
    {
      remedy: 'Use 127.0.0.1 or localhost, with the same port.',
    },
  )
}

export function refuseRoute({ req }: Context<Routes>): never {
  throw new CroftError('not_found', `There is no route for ${req.method} ${req.path}.`, {
    remedy: 'Call a method with POST /api/<method>.',
  })
}

function personOnly(caller: Caller): Caller {
  if (!caller.agent) return caller
  throw new CroftError(
    'forbidden',
    'Only a person can be given a link or a token, or keep Croft running.',
  )
}

function portOf({ env }: Context<Routes>): number {
  return env.incoming.socket.localPort ?? 0
}

function succeed(value: unknown): Response {
  return reply({ ok: true, value })
}

export function fail(error: unknown): Response {
  return reply({ ok: false, error: toCroftError(error).toJSON() })
}

export function reply(envelope: Envelope): Response {
  const body = Buffer.from(JSON.stringify(envelope))
  return new Response(body, {
    status: envelope.ok ? 200 : httpStatusOf[envelope.error.code],
    headers: {
      'Content-Type': 'application/json; charset=utf-8',
      'Content-Length': String(body.length),
      'Cache-Control': 'no-store',
      'X-Content-Type-Options': 'nosniff',
    },
  })
}
