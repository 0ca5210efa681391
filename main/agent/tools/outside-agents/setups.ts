import { readFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { z } from 'zod'
import { unlessMissing } from '../../../base/failures.ts'
import type { Home } from '../../../base/home/index.ts'
import { parseJsonAs } from '../../../base/json.ts'
import type { ClientSetup } from '../../../contract/index.ts'
import { inlineToml, shellWords } from './quoting.ts'

interface StdioServer {
  command: string
  args: string[]
  env: Record<string, string>
}

interface HttpServer {
  url: string
  headers: { Authorization: string }
}

const toProject = import.meta.url.endsWith('.ts') ? '../../../..' : '../..'
const commandLine = fileURLToPath(new URL(`${toProject}/out/main/cli.js`, import.meta.url))

/** The paths are whole, since a client started from a dock has no PATH of the person's. */
export async function setupsFor(home: Home, token: string): Promise<ClientSetup[]> {
  const stdio = {
    command: process.execPath,
    // The token says which agent. Its name is left out, as some clients would expand a $ in it.
    args: [commandLine, 'mcp'],
    env: {
      CROFT_HOME: home.root,
      CROFT_TOKEN: token,
      ...('electron' in process.versions && { ELECTRON_RUN_AS_NODE: '1' }),
    },
  }
  const url = await lastingUrl(home)
  const headers = { Authorization: `Bearer ${token}` }
  const http = url === undefined ? undefined : { url: `${url}/mcp`, headers }

  return forms.map(({ id, title, ...form }) => ({
    id,
    title,
    stdio: form.stdio(stdio),
    http: http && form.http(http),
  }))
}

/** A command that holds the home for a moment has a port too, but it is gone before it is pasted. */
async function lastingUrl(home: Home): Promise<string | undefined> {
  const text = await unlessMissing(readFile(home.address, 'utf8'))
  return parseJsonAs(z.object({ url: z.string(), stay: z.literal('lasting') }), text ?? '')?.url
}

interface Form extends Pick<ClientSetup, 'id' | 'title'> {
  stdio(server: StdioServer): ClientSetup['stdio']
  http(server: HttpServer): ClientSetup['stdio']
}

const toRun = (...words: string[]) => ({
  where: 'Run this in a terminal.',
  text: shellWords(words),
})

const asJson = (where: string, croft: object) => ({
  where,
  text: JSON.stringify({ mcpServers: { croft } }, null, 2),
})

const forClaudeCode = (server: object) =>
  toRun('claude', 'mcp', 'add-json', '--scope', 'user', 'croft', JSON.stringify(server))

const forCodex = (server: Record<string, string | string[] | Record<string, string>>) => ({
  where: 'Add this to ~/.codex/config.toml.',
  text: [
    '[mcp_servers.croft]',
    ...Object.entries(server).map(([key, value]) => `${key} = ${inlineToml(value)}`),
  ].join('\n'),
})

const inGeminiSettings = 'Merge this into ~/.gemini/settings.json.'
const inAnySettings = "Merge this into the client's list of MCP servers."

const forms: Form[] = [
  {
    id: 'claude-code',
    title: 'Claude Code',
    stdio: (server) => forClaudeCode({ type: 'stdio', ...server }),
    http: (server) => forClaudeCode({ type: 'http', ...server }),
  },
  {
    id: 'codex',
    title: 'Codex',
    stdio: (server) => forCodex({ ...server }),
    http: ({ url, headers }) => forCodex({ url, http_headers: headers }),
  },
  {
    id: 'gemini',
    title: 'Gemini CLI',
    stdio: (server) => asJson(inGeminiSettings, server),
    http: (server) => asJson(inGeminiSettings, { type: 'http', ...server }),
  },
  {
    id: 'json',
    title: 'Another client',
    stdio: (server) => asJson(inAnySettings, server),
    http: (server) => asJson(inAnySettings, { type: 'http', ...server }),
  },
]
