import { EventEmitter, once } from 'node:events'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { spawn } from 'node-pty'
import { expect, onTestFinished, test } from 'vitest'
import { createCroft, httpCalls, projectRoot } from './support/croft-process.ts'

/** Runs a shell line on a terminal, where `croft` is the built command. */
function onTerminal(croft, line) {
  const command = `croft() { "$NODE" "$BIN" "$@"; }; ${line}`
  const env = { ...croft.env, NODE: process.execPath, BIN: join(projectRoot, 'scripts/croft.js') }
  delete env.CROFT_TOKEN
  const shell = spawn('sh', ['-c', command], { env })
  onTestFinished(() => shell.kill())

  let screen = ''
  const changes = new EventEmitter()
  shell.onData((text) => changes.emit('text', (screen += text)))
  return {
    ended: new Promise((resolve) => shell.onExit(({ exitCode }) => resolve({ exitCode, screen }))),
    async answer(prompt, text) {
      while (!screen.includes(prompt)) await once(changes, 'text')
      shell.write(`${text}\r`)
    },
  }
}

test.skipIf(process.platform === 'win32')(
  'once the owner has a passcode, a command needs a token or asks',
  async () => {
    const croft = createCroft()
    onTestFinished(croft.dispose)
    const served = await croft.serve()
    await served.call('home.setUp', { name: 'Ada' })

    const set = await croft.run(['people', 'passcode'], { stdin: 'sesame\n' })
    expect(set.stdout).toMatch(/Recovery code: (\w{5}-){3}\w{5}/)

    const [refused, again] = await Promise.all([croft.run(['call', 'home.status']), croft.serve()])
    expect(refused.status).toBe(1)
    expect(JSON.parse(refused.stdout).error).toMatchObject({
      code: 'unauthorized',
      remedy: expect.stringContaining('croft people sign-in'),
    })
    expect((await again.ended).stdout).toBe(`{"url":"${served.url}"}\n`)

    const terminal = onTerminal(
      croft,
      'echo "piped milk" | croft notes append soul://shared/list.md',
    )
    await terminal.answer('Who are you?', 'ada')
    await terminal.answer('Passcode:', 'sesame')
    const { exitCode, screen } = await terminal.ended
    expect([exitCode, screen.includes('sesame')]).toEqual([0, false])

    const { stdout } = await croft.run(['people', 'sign-in', 'Ada'], { stdin: 'sesame' })
    const read = await httpCalls(served.url, stdout.trim()).call('notes.read', {
      id: 'soul://shared/list.md',
    })
    expect(read.text).toContain('piped milk')

    // The one that was asked for is the only token left.
    const database = new Database(join(croft.home, 'croft.db'), { readonly: true })
    onTestFinished(() => database.close())
    expect(database.prepare('SELECT hash FROM tokens').all()).toHaveLength(1)
  },
)
