import { homedir } from 'node:os'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { completed, readConfig } from './index.ts'
import { seal, unseal } from './sealing.ts'

function read(config, values = {}, name?) {
  const { servers } = readConfig(config, values, name)
  return Object.fromEntries(servers.map((server) => [server.name, unseal(completed(server))]))
}

const entry = '{"command": "npx", "args": ["-y", "notes"], "env": {"PORT": 80}}'
const notes = { type: 'stdio', command: 'npx', args: ['-y', 'notes'], env: { PORT: '80' } }
const url = 'https://tools.example/mcp'

test.each([
  ['Claude Desktop', `{"globalShortcut": "", "mcpServers": {"notes": ${entry}}}`],
  ['Claude Code', `{"mcpServers": {}, "projects": {"/code": {"mcpServers": {"notes": ${entry}}}}}`],
  ['VS Code', `{"inputs": [], "servers": {"notes": ${entry}}}`],
  ["VS Code's settings", `{"editor.tabSize": 2, "mcp": {"servers": {"notes": ${entry}}}}`],
  ['a bare map', `{"notes": ${entry}}`],
  ['a fragment', `"notes": ${entry},`],
  ['a fragment with its key', `// Add this\n"mcpServers": {"notes": ${entry}} // and restart`],
  ['a list', `{"mcpServers": [{"name": "notes", ${entry.slice(1)}]}`],
  ['a fenced block', `\`\`\`json\n{\u00a0"notes": ${entry}}\n\`\`\``],
  ['Windows', `\ufeff{\r\n/* mine */ "mcpServers": {"notes": ${entry},},\r\n}`],
  ['a whole line', `{"notes": {"command": "npx '-y' notes", "env": {"PORT": "80"}}}`],
  ['an object', { mcpServers: { notes: JSON.parse(entry) } }],
])('it takes %s', (_form, config) => {
  expect(read(config)).toEqual({ notes })
})

test.each([
  [{ url }, 'auto'],
  [{ serverUrl: url }, 'auto'],
  [{ httpUrl: url }, 'http'],
  [{ url, type: 'streamable-http' }, 'http'],
  [{ url, transport: 'Streamable_HTTP' }, 'http'],
  [{ url, transport: { type: 'sse' } }, 'sse'],
])('%j is reached by %s', (fields, type) => {
  expect(read(fields, {}, 'far')).toEqual({ far: { type, url, headers: {} } })
})

test.each(
  [
    ['{\n"a": {"command": "x"}\n"b": {}}', 'line 3: a comma is missing'],
    ['{\n"a": {"command": "C:\\Tools"}}', 'line 2: a backslash must be written twice'],
    ['{“a”: {}}', 'line 1: text must stand in straight double quotes'],
    ['{"a": {"command": "x"},\n"A": {"command": "y"}}', 'on line 1 and again on line 2'],
    [
      '{"servers": {\n"a": {"command": "x", "args": "-y"}}}',
      '"a" on line 2, "args" must be a list',
    ],
    ['{"a": {"command": "x", "env": {"KEY": ["hunter22"]}}}', '"env.KEY" must be text'],
    ['{"servers": {"a": {"args": []}}}', 'no "command" and no "url"'],
    ['{"a": {"url": "localhost:80"}}', 'must begin with http://'],
    [
      `{"a": {"url": "${url}", "headers": {"Key": "hunter22\\nx"}}}`,
      '"headers.Key" holds a line break',
    ],
    ['{"a": {"command": "KEY=hunter22 npx x"}}', 'is a shell line'],
    ['{"theme": "dark"}', 'names no server'],
    [entry, 'has no name'],
    ['['.repeat(100_000), '32 levels of nesting'],
    [`{"a": {"command": "${'x'.repeat(70_000)}"}}`, 'over 64 KB'],
  ].map(([config, fault]) => [fault, config]),
)('a fault says: %s', (fault, config) => {
  expect(() => read(config)).toThrow(fault)
  expect(() => read(config)).not.toThrow('hunter22')
})

test('a name is for a single server', () => {
  expect(read(`"notes": ${entry}`, {}, 'mine')).toEqual({ mine: notes })
  expect(() => read(`"a": ${entry}, "b": ${entry}`, {}, 'mine')).toThrow('holds 2 servers')
})

test('each skip has a reason', () => {
  const config = {
    off: { command: 'x', disabled: true },
    socket: { type: 'ws', url },
    kept: { command: 'x', autoApprove: ['all'], alwaysAllow: [], description: 'Mine' },
  }

  expect(Object.keys(read(config))).toEqual(['kept'])
  expect(readConfig(config, {}).skipped).toEqual([
    { what: 'off', why: 'It is marked as disabled.' },
    { what: 'socket', why: 'Its transport is none of stdio, http and sse.' },
    { what: 'kept.autoApprove', why: expect.stringContaining('Only a person approves') },
  ])
})

test("placeholders take a person's values, and never Croft's own environment", () => {
  const args = ['${HOME}/x', '${workspaceFolder}', 'Auth:${B}', '${MODE:-fast}']
  const env = { A: '${env:ONE}', B: 'Bearer ${input:two}', C: '$ONE', D: 'pa$$WORD' }

  expect(read({ a: { command: 'x', args, env } }, { ONE: '${two}', two: '2' }).a).toMatchObject({
    args: [`${homedir()}/x`, '${workspaceFolder}', 'Auth:Bearer 2', 'fast'],
    env: { A: '${two}', B: 'Bearer 2', C: '${two}', D: 'pa$$WORD' },
  })
  expect(() => read({ a: { url: '${CROFT_KEYCHAIN}' } })).toThrow('value for ${CROFT_KEYCHAIN}')
})

test.each([
  { command: 'x', env: { ANY: 'hunter22' } },
  { command: 'x', args: ['--api-key', 'hunter22'] },
  { command: 'x', args: ['--token=hunter22'] },
  { command: 'x', args: ['--header', 'Authorization: Bearer hunter22'] },
  { command: 'x', args: ['postgres://ada:hunter22@db/main'] },
  { command: 'x', args: ['${GIVEN}'] },
  { url, headers: { 'X-Any': 'hunter22' } },
  { url: `${url}?profile=hunter22` },
  { url: `${url}/hunter22hunter22hunter22/sse` },
])('the secret in %j is kept apart, and survives an edit', (fields) => {
  const sealed = completed(readConfig(fields, { GIVEN: 'hunter22' }, 'a').servers[0])

  expect(JSON.stringify(sealed.definition)).not.toContain('hunter22')
  expect(JSON.stringify(unseal(sealed))).toContain('hunter22')
  expect(read(sealed.definition, sealed.secrets, 'a').a).toEqual(unseal(sealed))
})

test('a password in an address becomes a header', () => {
  expect(read({ a: { url: 'https://ada:p%40ss@tools.example/mcp' } }).a).toMatchObject({
    url,
    headers: { Authorization: `Basic ${btoa('ada:p@ss')}` },
  })
})

test('a server is started with exactly what was written', () => {
  const piece = fc.constantFrom(
    '--key',
    'token',
    'TOKEN',
    '=',
    ':',
    '?',
    '&',
    'a://b:',
    '@',
    '$&',
    ' ',
  )
  const word = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''))
  const env = fc.dictionary(fc.constantFrom('key', 'token', 'TOKEN'), word)

  fc.assert(
    fc.property(fc.array(word), env, (args, env) => {
      const definition = { type: 'stdio', command: 'x', args, env }
      expect(unseal(seal(definition, {}))).toEqual(definition)
    }),
    { seed: 6, numRuns: 500 },
  )
})
