import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js'
import { ErrorCode, isInitializeRequest } from '@modelcontextprotocol/sdk/types.js'
import type { Caller } from '../../base/caller.ts'
import { newId } from '../../base/ids.ts'
import { excerpt } from '../../base/text.ts'
import { CroftError } from '../../contract/index.ts'
import type { Runtime } from '../runtime/index.ts'
import { createServer } from './server.ts'

const sessionHeader = 'Mcp-Session-Id'

/**
 * Answers one request of Streamable HTTP. Nothing is kept between requests, so a client outlives a
 * restart, and a revoked token fails at once.
 *
 * `readBody` gives the request's JSON, read within the limits.
 */
export async function answerMcp(
  runtime: Runtime,
  caller: Caller,
  request: Request,
  readBody: () => Promise<unknown>,
): Promise<Response> {
  if (!caller.agent) {
    throw new CroftError('forbidden', "MCP is served with one agent's rights, and none is named.", {
      remedy: 'Use a token from croft tokens create, or name the agent in a Croft-Agent header.',
    })
  }
  // Croft sends nothing unasked, and has no session to end.
  if (request.method !== 'POST') {
    return new Response(null, { status: 405, headers: { Allow: 'POST' } })
  }

  let body: unknown
  try {
    body = await readBody()
  } catch (error) {
    if (!(error instanceof CroftError) || error.code !== 'invalid_input') throw error
    return refusal(ErrorCode.ParseError, error.message)
  }
  if (Array.isArray(body) && body.length === 0)
    return refusal(ErrorCode.InvalidRequest, 'The batch is empty.')

  const opening = [body].flat().find(isInitializeRequest)
  const server = await createServer((method, input) => runtime.call(caller, method, input), {
    withIdentity: opening !== undefined,
    client: clientIn(request.headers.get(sessionHeader)),
  })
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true })
  await server.connect(transport)

  try {
    const response = await transport.handleRequest(request, { parsedBody: body })
    response.headers.set('Cache-Control', 'no-store')
    if (opening) response.headers.set(sessionHeader, sessionFor(opening.params.clientInfo.name))
    return response
  } finally {
    await server.close()
  }
}

function refusal(code: ErrorCode, message: string): Response {
  return Response.json({ jsonrpc: '2.0', id: null, error: { code, message } }, { status: 400 })
}

/** A client repeats its session's id, which so carries its name to later calls. It grants nothing. */
function sessionFor(client: string): string {
  return `${newId()}.${Buffer.from(excerpt(client, 80)).toString('base64url')}`
}

function clientIn(session: string | null): string | undefined {
  const name = session?.split('.')[1]
  return name ? Buffer.from(name, 'base64url').toString() : undefined
}
