// Keyword search and a write at 10,000 notes beside @modelcontextprotocol/server-memory, both over
// MCP on stdio: npm run bench -- memory-server PATH/TO/server-memory/dist/index.js
import assert from 'node:assert/strict'
import { open } from 'node:fs/promises'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { projectRoot } from '../e2e/support/croft-process.ts'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { pathOf, textOf, word } from './corpus.js'
import { fillInBulk, startHome } from './homes.js'
import { ratioHeading, reportRatio, sideBySide } from './timing.js'

const count = 10_000
const peerScript = process.argv[3]
if (!peerScript) throw new Error("Give the path of server-memory's dist/index.js.")

async function connect(args, env) {
  const client = new Client({ name: 'bench', version: '1' })
  const settings = { command: process.execPath, args, env, stderr: 'ignore' }
  await client.connect(new StdioClientTransport({ ...settings, maxBufferSize: 2 ** 28 }))
  return {
    close: () => client.close(),
    async use(name, input) {
      const { isError, content } = await client.callTool({ name, arguments: input })
      assert.ok(!isError, content[0].text)
      return content[0].text
    },
  }
}

const entityOf = (number) => ({
  name: pathOf(number),
  entityType: 'note',
  observations: [textOf(number)],
})

const model = await startScriptedModel()
const home = await startHome(model)
await fillInBulk(home, count)
const croft = await connect([join(projectRoot, 'scripts/croft.js'), 'mcp', '--agent', 'Fern'], {
  ...process.env,
  CROFT_HOME: home.root,
  CROFT_KEYCHAIN: 'off',
})
const peerFile = join(home.folder, 'memory.jsonl')
const peer = await connect([peerScript], { MEMORY_FILE_PATH: peerFile })
let written = count

/** The peer returns every match, so rare words are the ones that cost it least. */
function measureSearch(rankOf) {
  return sideBySide(60, [
    async (round) => {
      const query = word(rankOf(round))
      assert.match(await croft.use('soul_vault', { action: 'search', query }), /note-\d+/)
    },
    async (round) =>
      assert.match(await peer.use('search_nodes', { query: word(rankOf(round)) }), /note-\d+/),
  ])
}

/** `afterPeer` is timed for neither side. */
function measureWrite(afterPeer) {
  return sideBySide(100, [
    () => {
      const note = `soul://fern/${pathOf(++written)}`
      return croft.use('soul_vault', { action: 'write', note, text: textOf(written) })
    },
    async () => {
      const start = performance.now()
      await peer.use('create_entities', { entities: [entityOf(written)] })
      const elapsed = performance.now() - start
      await afterPeer?.()
      return elapsed
    },
  ])
}

/** The peer answers before its 11 MB are on the disk, and the next sync by anyone waits for them. */
async function flushPeerFile() {
  await using file = await open(peerFile)
  await file.sync()
}

try {
  for (let first = 0; first < count; first += 1000) {
    const entities = Array.from({ length: 1000 }, (_, index) => entityOf(first + index))
    await peer.use('create_entities', { entities })
  }

  console.log(ratioHeading)
  const spread = (round) => Math.floor((count / 2) ** ((round * 0.618) % 1))
  reportRatio('Keyword search', await measureSearch(spread), 0.2)
  reportRatio('The same, for rare words', await measureSearch((round) => 3000 + round), 0.2)

  reportRatio('A write', await measureWrite(flushPeerFile), 0.2)
  reportRatio("The same, while the peer's file is still going to the disk", await measureWrite())
} finally {
  await Promise.all([croft.close(), peer.close()])
  await Promise.all([model.close(), home.dispose()])
}
