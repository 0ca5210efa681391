import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { copyFileSync, mkdirSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { z } from 'zod'

export const token = 'tok-4f9a81c2d7e6b305'

/** The entry of a local server, whose script is put in a folder that the wall hides. */
export function localEntry(folder: string, ...args: string[]) {
  const script = join(folder, 'scripts', 'server.mjs')
  mkdirSync(join(folder, 'scripts'), { recursive: true })
  copyFileSync(join(import.meta.dirname, 'stdio-tool-server.js'), script)
  return { command: process.execPath, args: [script, ...args], env: { API_TOKEN: token } }
}

/** The SDK's own server on loopback, which wants `token`: Streamable HTTP at /mcp, SSE at /sse. */
export async function startRemoteServer() {
  const sessions = new Map()
  const calls: string[] = []

  function connect(transport, more = 0) {
    const server = new McpServer({ name: 'weather', version: '1' })
    const about = { description: 'Tells the weather in a town.', inputSchema: { town: z.string() } }
    server.registerTool('forecast', about, ({ town }) => {
      calls.push(town)
      if (town === 'Atlantis') http.closeAllConnections()
      return { content: [{ type: 'text', text: `Rain in ${town}` }] }
    })
    for (let at = 0; at < more; at++) server.registerTool(`spare${at}`, {}, () => ({ content: [] }))
    return server.connect(transport)
  }

  const http = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://localhost')
    const { authorization } = request.headers
    const known = sessions.get(request.headers['mcp-session-id'] ?? searchParams.get('sessionId'))

    if (pathname === '/page') return void response.end('<html>Welcome</html>')
    if (authorization !== `Bearer ${token}`)
      return void response.writeHead(401).end(`Who is ${authorization}?`)
    if (pathname === '/messages') return known.handlePostMessage(request, response)
    if (pathname === '/sse' && request.method === 'GET') {
      const transport = new SSEServerTransport('/messages', response)
      sessions.set(transport.sessionId, transport)
      return connect(transport)
    }
    if (pathname !== '/mcp') return void response.writeHead(404).end()
    if (known) return known.handleRequest(request, response)

    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    })
    await connect(transport, Number(searchParams.get('more')))
    return transport.handleRequest(request, response)
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${(http.address() as AddressInfo).port}`

  return {
    calls,
    entry: (path = '/mcp') => ({
      url: origin + path,
      headers: { Authorization: `Bearer ${token}` },
    }),
    async close() {
      http.closeAllConnections()
      await new Promise((resolve) => http.close(resolve))
    },
  }
}
