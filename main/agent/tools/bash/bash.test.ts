import { randomInt } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { withAgent } from '../../../../e2e/support/agent-at-work.ts'
import { countRunning } from '../../../../e2e/support/engine-processes.ts'
import { scratchFolder } from '../../../../e2e/support/household.ts'
import { openStore } from '../../../base/store/index.ts'

const free = { approvals: 'workspace' }
const patiently = { timeout: 30_000 }

/** A long sleep that no other process on the machine shares. */
const ownSleep = () => `sleep ${randomInt(100_000, 999_999_999)}`
const expectRunning = (command, count) =>
  expect.poll(() => countRunning(command), patiently).toBe(count)

describe('a command', () => {
  test('gives both streams in order, without colours, and a failure keeps its output', async () => {
    const { bash, model } = await withAgent(free)

    expect(
      await bash(String.raw`echo one; echo two >&2; printf '\e[31mthree\e[0m\0'`),
    ).toMatchObject({
      status: 'ok',
      text: 'one\ntwo\nthree\uFFFD',
    })
    expect((await bash('true')).text).toBe('(It printed nothing.)')
    expect((await bash('cat; echo "$# arguments"')).text).toBe('0 arguments\n')

    const missing = await bash('make-totals > totals.csv')
    expect(missing).toMatchObject({ status: 'failed', error: { code: 'command_failed' } })
    expect(missing.text).toMatch(/exit status 127\.\n.*make-totals: command not found/)
    expect(JSON.stringify(model.requests.at(-1))).toContain('command not found')
  })

  test('keeps the head and the tail of a long output, and says how much is missing', async () => {
    const { bash } = await withAgent(free)
    const { text } = await bash('echo first; yes ééé | head -c 70000000; echo last')

    expect(text).toMatch(
      /^first\nééé\n[é\n]+\[Output cut: 69,970,011 bytes left out here\.\][é\n]+last\n$/,
    )
  })

  test('with bad arguments is refused by name', async () => {
    const { bash, use } = await withAgent(free)

    for (const input of [
      {},
      { command: ' ' },
      { command: 'ls\0' },
      { command: 'ls', timeout: 1e9 },
    ])
      expect((await use('Bash', input)).error.code).toBe('invalid_input')
    expect((await bash('echo ok', { timeout: '5000', description: 'Say ok' })).text).toBe('ok\n')
  })

  test('ends with all that it started: at its end, at its time-out, and at Stop', async () => {
    const { bash, call, model, conversation } = await withAgent(free)
    const sleep = ownSleep()

    expect((await bash(`${sleep} & setsid ${sleep} & echo left`)).text).toBe('left\n')
    await expectRunning(sleep, 0)

    const late = await bash(`trap '' TERM; ${sleep} & ${sleep}`, { timeout: 300 })
    expect(late).toMatchObject({ status: 'failed', error: { code: 'timed_out' } })
    await expectRunning(sleep, 0)

    model.script({ calls: [{ name: 'Bash', input: { command: `${sleep} | ${sleep}` } }] })
    await conversation.say('go', false)
    await expectRunning(sleep, 2)
    await call('conversations.stop', { id: conversation.id })
    expect((await conversation.results()).at(-1).status).toBe('interrupted')
    await expectRunning(sleep, 0)
  })

  test('that a person allows runs within its turn, so the answer returns and Stop reaches it', async () => {
    const { bash, call, conversation, inbox } = await withAgent()
    const sleep = ownSleep()
    const approval = await bash(`${sleep} # \u202eevil`)
    expect(approval).toMatchObject({ kind: 'approval', command: `${sleep} # ⟨U+202E⟩evil` })

    await call('inbox.answer', { id: approval.id, answer: 'allow' })
    expect((await call('conversations.read', { id: conversation.id })).state).toBe('running')
    expect(await inbox()).toEqual([])
    await expectRunning(sleep, 1)

    await call('conversations.stop', { id: conversation.id })
    expect((await conversation.wait()).state).toBe('stopped')
    await expectRunning(sleep, 0)
  })

  test('meets the refusal that Read meets, and the wall holds what the fence cannot see', async () => {
    const { bash, use, write, vaultPath } = await withAgent(free)
    await write('core/secret.md', 'CANARY')
    const path = vaultPath('core/secret.md')

    const [read, cat] = [await use('Read', { file_path: path }), await bash(`cat ${path}`)]
    expect(cat).toMatchObject({ status: 'refused', error: { code: 'fenced' } })
    expect(cat.text).toContain(read.error.message)

    const encoded = Buffer.from(path).toString('hex')
    const built = await bash(
      `python3 -c "print(open(bytes.fromhex('${encoded}').decode()).read())"`,
    )
    expect(built.text).toContain('No such file')
  })
})

describe('the working folder', () => {
  test('lasts across commands, conversations and restarts, for that agent alone', async () => {
    const { bash, use, call, talkTo, restart, fern } = await withAgent(free)
    const folder = join(fern.workspace, 'a b')

    expect((await bash('mkdir "a b"; exec 3>own; cd "a b"; exit 3')).text).toContain(folder)
    expect(readFileSync(join(fern.workspace, 'own'), 'utf8')).toBe('')
    await restart()
    expect((await use('Bash', { command: 'pwd' }, await talkTo())).text).toBe(`${folder}\n`)

    const vera = await call('agents.create', { name: 'Vera' })
    await call('agents.update', { agent: 'Vera', ...free })
    const hers = await use('Bash', { command: 'pwd' }, await talkTo('Vera'))
    expect(hers.text).toBe(`${vera.workspace}\n`)
  })

  test('that is gone runs nothing, and one that leads into a vault is left', async () => {
    const { bash, fern, vaultPath } = await withAgent(free)
    const folder = join(fern.workspace, 'build')

    await bash('touch keep; mkdir build; cd build')
    rmSync(folder, { recursive: true })
    expect((await bash('rm -f keep')).error.message).toContain('out of reach, so nothing was run')
    expect((await bash('ls')).text).toBe('keep\n')

    await bash('mkdir build; cd build')
    rmSync(folder, { recursive: true })
    symlinkSync(vaultPath(), folder)
    expect((await bash('pwd')).text).toContain(`${fern.workspace}\n[This ran in the workspace`)
  })
})

describe('a background task', () => {
  const idIn = ({ text }) => /task-\w+/.exec(text)[0]
  const background = { run_in_background: true }

  test('is read piece by piece, belongs to its agent, and ends when told to', async () => {
    const { bash, use, call, talkTo } = await withAgent(free)
    const sleep = ownSleep()
    const id = idIn(await bash(`echo ready; ${sleep}`, background))
    await expect
      .poll(async () => (await call('tasks.read', { id })).output, patiently)
      .toBe('ready\n')

    expect((await use('BashOutput', { bash_id: id })).text).toBe(
      `${id}: It is still running.\nready\n`,
    )
    expect((await use('BashOutput', { task_id: id })).text).toBe(`${id}: It is still running.`)

    await call('agents.create', { name: 'Vera' })
    const hers = await use('KillShell', { task_id: id }, await talkTo('Vera'))
    expect(hers.error.code).toBe('not_found')

    expect((await use('KillShell', { shell_id: id })).text).toContain('Fern asked for that')
    await expectRunning(sleep, 0)
    expect((await call('tasks.list')).tasks).toMatchObject([{ id, state: 'stopped' }])
  })

  test('that fails is a failure when it is read', async () => {
    const { bash, use, call } = await withAgent(free)
    const id = idIn(await bash('echo no disk; exit 4', background))
    await expect.poll(async () => (await call('tasks.read', { id })).exitStatus, patiently).toBe(4)

    const read = await use('BashOutput', { task_id: id })
    expect(read).toMatchObject({ status: 'failed', text: expect.stringContaining('no disk') })
  })

  test('is one of eight at most, and outlives neither its folders nor Croft', async () => {
    const { bash, call, set, restart, outside, home } = await withAgent(free)
    const sleep = ownSleep()
    await call('folders.set', { role: 'documents', path: outside })
    await set({ folders: ['documents'] })

    for (let count = 0; count < 8; count++) await bash(sleep, background)
    expect((await bash(sleep, background)).error.code).toBe('busy')
    await expectRunning(sleep, 8)
    await set({ folders: [] })
    await expectRunning(sleep, 0)

    const [closed, crashed] = [
      idIn(await bash(sleep, background)),
      idIn(await bash(sleep, background)),
    ]
    await restart(() => {
      const store = openStore(home)
      store.run("UPDATE tasks SET state = 'running', output = NULL WHERE id = ?", crashed)
      store.close()
    })
    await expectRunning(sleep, 0)
    expect((await call('tasks.read', { id: closed })).ending).toContain('Croft was closing')
    expect(await call('tasks.read', { id: crashed })).toMatchObject({
      state: 'interrupted',
      output: null,
    })
  })
})

describe('with no wall', () => {
  async function withoutWall() {
    const broken = join(scratchFolder(), 'bwrap')
    writeFileSync(
      broken,
      '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2\nexit 1\n',
      { mode: 0o755 },
    )
    vi.stubEnv('CROFT_BWRAP', broken)
    onTestFinished(() => void vi.unstubAllEnvs())
    return withAgent(free)
  }

  test('every command asks, says why, and offers no grant', async () => {
    const { bash, answer, file } = await withoutWall()
    const sleep = ownSleep()

    const approval = await bash(`${sleep} & touch a.txt`)
    expect(approval).toMatchObject({ reason: expect.stringContaining('no wall'), grants: [] })
    expect(existsSync(file)).toBe(false)

    expect((await answer(approval, 'allow')).status).toBe('ok')
    expect(existsSync(file)).toBe(true)
    await expectRunning(sleep, 0)
  })

  test('a yes given for the wall does not run without it', async () => {
    const { bash, call, inbox, restart, file, folder } = await withAgent()
    const approval = await bash('touch a.txt')
    mkdirSync(join(folder, 'empty'))
    vi.stubEnv('CROFT_BWRAP', join(folder, 'empty', 'bwrap'))
    onTestFinished(() => void vi.unstubAllEnvs())
    await restart()

    await call('inbox.answer', { id: approval.id, answer: 'allow' })
    expect(await inbox()).toMatchObject([{ reason: expect.stringContaining('no wall') }])
    expect(existsSync(file)).toBe(false)
  })

  test("a child's agent has no shell", async () => {
    const { runtime, restart, home, model, conversation } = await withoutWall()
    const token = runtime().issueToken(runtime().owner(), 'lasting')
    await restart(() => {
      const store = openStore(home)
      store.run("UPDATE people SET role = 'child'")
      store.run('INSERT INTO child_rules SELECT id, ?, NULL FROM people', '{"tools":{"Bash":true}}')
      store.close()
    })
    model.script({ calls: [{ name: 'Bash', input: { command: 'true' } }] })

    const said = { id: conversation.id, text: 'go', wait: true }
    const sent = await runtime().call(runtime().identify(token), 'conversations.send', said)
    expect(sent.value.state).toBe('done')
    expect(JSON.stringify(model.requests.at(-1))).toContain("a child's agent has no shell")
  })
})
