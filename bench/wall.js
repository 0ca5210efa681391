// The fence and the wall per command, beside sandbox-runtime: npm run bench -- wall [--rounds 200]
// Needs Linux, and for the library socat and ripgrep. Both run in this process, and take turns.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { cpus, homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { parseArgs } from 'node:util'
import { SandboxManager } from '@anthropic-ai/sandbox-runtime'
import { homeAt } from '../main/base/home/index.ts'
import { unwrap } from '../main/contract/index.ts'
import { openRuntime } from '../main/hosts/runtime/index.ts'
import { run, sideBySide } from './timing.js'

const options = { rounds: { type: 'string', default: '200' } }
const rounds = Number(parseArgs({ options, allowPositionals: true }).values.rounds)
const line = 'cat notes.txt'
const target = 1 / 3

process.env.CROFT_KEYCHAIN = 'off'
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'croft-bench-')))
const home = homeAt(join(folder, 'home'))
const runtime = await openRuntime({ home })
const call = async (method, input) => unwrap(await runtime.call(runtime.owner(), method, input))

async function expectMilk({ file, args, ...settings }) {
  const child = spawn(file, args, { ...settings, stdio: ['ignore', 'pipe', 'inherit'] })
  const [printed] = await Promise.all([text(child.stdout), once(child, 'exit')])
  assert.equal(printed, 'milk\n')
}

async function throughCroft() {
  const { verdict } = await call('fences.checkCommand', { agent: 'Fern', command: line })
  assert.equal(verdict, 'allow')
  await expectMilk(await call('wall.enclose', { agent: 'Fern', command: ['bash', '-c', line] }))
}

async function throughLibrary() {
  await expectMilk({ file: '/bin/sh', args: ['-c', await SandboxManager.wrapWithSandbox(line)] })
  SandboxManager.cleanupAfterCommand()
}

try {
  await call('home.setUp', { name: 'Bench' })
  const { workspace } = await call('agents.create', { name: 'Fern' })
  writeFileSync(join(workspace, 'notes.txt'), 'milk\n')
  process.chdir(workspace)

  await SandboxManager.initialize({
    network: { allowedDomains: [], deniedDomains: [] },
    filesystem: {
      denyRead: [home.root, homedir()],
      // It runs a helper from its own folder.
      allowRead: [workspace, join(import.meta.dirname, '../node_modules')],
      allowWrite: [workspace],
      denyWrite: [],
    },
  })
  const bare = () => expectMilk({ file: 'bash', args: ['-c', line] })
  const [ours, theirs, none] = await sideBySide(rounds, [throughCroft, throughLibrary, bare])

  const ratio = ours / theirs
  const versions = [process.version, run('.', 'bwrap', '--version').trim()]
  console.log(`${cpus().length} × ${cpus()[0].model}; ${versions.join('; ')}\n`)
  console.log('| Command | Fence and wall | sandbox-runtime | Bare bash | Ratio | Target |')
  console.log('|---|---|---|---|---|---|')
  const times = [ours, theirs, none].map((time) => `${time.toFixed(1)} ms`)
  const verdict = `${target.toFixed(3)}× ${ratio <= target ? 'met' : 'MISSED'}`
  console.log(`| ${[line, ...times, `${ratio.toFixed(3)}×`, verdict].join(' | ')} |`)
} finally {
  await Promise.all([SandboxManager.reset(), runtime.close()])
  rmSync(folder, { recursive: true, force: true })
}
