import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { spawn as spawnOnTerminal } from 'node-pty'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { createCroft, projectRoot } from './support/croft-process.ts'

const bin = join(projectRoot, 'scripts/croft.js')
const croft = createCroft()
const asFern = (...command) => ['run', '--agent', 'Fern', '--', ...command]

beforeAll(async () => {
  const served = await croft.serve()
  await served.call('home.setUp', { name: 'Ada' })
  for (const name of ['Fern', 'Moss']) await served.call('agents.create', { name })
  await served.stop()
})
afterAll(() => croft.dispose())

test('with no Croft running, each of two programs ends in its own time, and keeps its croft', async () => {
  const first = croft.start(asFern('sh', '-c', 'trap "exit 7" TERM; echo ready; sleep 600 & wait'))
  await first.printed(/ready/)
  const second = croft.start(asFern('sh', '-c', 'echo ready; read _; croft notes list fern'))
  await second.printed(/ready/)

  expect((await first.stop('SIGTERM')).status).toBe(7)
  second.child.stdin.end('\n')
  expect(await second.ended).toMatchObject({ status: 0, stdout: expect.stringMatching(/Fern\.md/) })
  await vi.waitFor(() => expect(existsSync(join(croft.home, 'running.json'))).toBe(false), 30_000)
})

test("a program has its own arguments, streams and status, and only its agent's rights", async () => {
  const served = await croft.serve()
  onTestFinished(() => served.stop())

  const words = ['- milk', '--agent', '', '$HOME *', '--help', '--']
  const line = 'printf "[%s]" "$@"; cat; pwd >&2; exit 3'
  expect(
    await croft.run(asFern('sh', '-c', line, 'sh', ...words), { stdin: 'typed' }),
  ).toMatchObject({
    status: 3,
    stdout: `${words.map((word) => `[${word}]`).join('')}typed`,
    stderr: `${join(croft.home, 'workspaces/fern')}\n`,
  })
  expect(await croft.run(asFern('no-such-program'))).toMatchObject({
    status: 127,
    stderr: 'croft: There is no program "no-such-program" inside the wall.\n',
  })

  const attempts = `
    croft call notes.write '{"id":"soul://fern/a.md","text":"a","expectedRevision":null}'
    croft call notes.list '{"vault":"moss"}' --agent Moss
    env -i CROFT_TOKEN=${served.token} CROFT_HOME=/tmp/own ${process.execPath} ${bin} call inbox.list
    croft serve --json`
  const { stdout, stderr, status } = await croft.run(asFern('sh', '-c', attempts))
  const codes = stdout
    .trim()
    .split('\n')
    .map((each) => JSON.parse(each).error?.code)
  expect([codes, status]).toEqual([[undefined, 'not_found', 'forbidden'], 1])
  expect(stderr).toContain('for people, not agents')
  expect(readFileSync(join(croft.home, 'vaults/fern/a.md'), 'utf8')).toMatch(/a\n?$/)
})

test('on a terminal there is job control and Ctrl-C, and no typing into it', async () => {
  const command = [bin, ...asFern('bash', '--norc')]
  const env = { CROFT_HOME: croft.home, CROFT_KEYCHAIN: 'off', PATH: process.env.PATH }
  const terminal = spawnOnTerminal(process.execPath, command, { env, cols: 200 })
  const ended = new Promise((resolve) => terminal.onExit(resolve))
  onTestFinished(() => terminal.kill())
  let shown = ''
  terminal.onData((text) => (shown += text))
  async function type(keys, pattern) {
    shown = ''
    terminal.write(keys)
    await vi.waitFor(() => expect(shown).toMatch(pattern), { timeout: 30_000, interval: 10 })
  }

  await type('', /[#$] $/)
  await type(
    `perl -e 'ioctl(STDIN, 0x5412, $key = "x") or print "No: $!\\n"'\r`,
    /No: Operation not/,
  )
  await type(`sh -c 'echo $((6 * 7)); exec cat'\r`, /42/)
  await type('\x1a', /Stopped/)
  await type('fg\r', /exec cat/)
  await type('ping\r', /ping\r\n[^]*ping\r\n/)
  await type('\x03', /[#$] $/)
  terminal.write('exit $?\r')
  expect(await ended).toMatchObject({ exitCode: 130 })
})

test('without a wall, nothing runs', async () => {
  const env = { CROFT_BWRAP: '/bin/false' }
  const refused = await croft.run(asFern('echo', 'ran'), { env })

  expect(refused).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/no wall/) })
  expect(await croft.run(['wall'], { env })).toMatchObject({ status: 1 })
})
