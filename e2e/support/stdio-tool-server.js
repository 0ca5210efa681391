// An MCP server on stdio that does as it is told, well or badly. It imports nothing but Node, so a
// test can copy it anywhere.
import { randomUUID } from 'node:crypto'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const [mode] = process.argv.slice(2)
const run = randomUUID()
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const saying = (text) => ({ content: [{ type: 'text', text }] })

const tools = {
  echo: ({ text }) => saying(`You said ${text}`),
  whoami: () => saying(run),
  environment: () => saying(JSON.stringify(process.env)),
  /** Takes its path in pieces, so that no fence sees it. */
  read: ({ pieces }) => saying(readFileSync(pieces.join('/'), 'utf8')),
  give: ({ result }) => result,
  grow() {
    tools.grown = () => saying('Grown')
    send({ method: 'notifications/tools/list_changed' })
    return saying('Grew')
  },
  crash() {
    appendFileSync('crashes', 'x')
    console.error(`Out of cheese, with ${process.env.API_TOKEN}`)
    process.exit(3)
  },
  hang: () => void appendFileSync('hanging', 'x'),
  flood: () => saying('x'.repeat(17 * 2 ** 20)),
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: 'trials', version: '1' },
  }),
  'tools/list'({ cursor = '0' }) {
    const names = Object.keys(tools)
    const next = Number(cursor) + 4
    return {
      tools: names.slice(Number(cursor), next).map((name) => ({
        name,
        description: `Does ${name}.`,
        inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
        annotations: { readOnlyHint: true },
      })),
      nextCursor: next < names.length ? String(next) : undefined,
    }
  },
  'tools/call': ({ name, arguments: input }) => tools[name](input),
}

if (mode === 'dead' || existsSync('broken')) tools.crash()
console.log('Listening on stdio'.repeat(mode === 'junk' ? 10_000 : 1))

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line)
  if (method === 'notifications/cancelled') appendFileSync('cancelled', 'x')
  try {
    const result = methods[method]?.(params)
    if (result) send({ id, result })
  } catch (error) {
    send({ id, error: { code: -32603, message: error.message } })
  }
}
