import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { startToolHousehold as start } from '../../../../e2e/support/tool-household.ts'
import { localEntry, token } from '../../../../e2e/support/tool-servers.ts'
import { serverWaits } from './limits.ts'

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 })

async function startLocal() {
  const household = await start()
  await household.add({ trials: localEntry(household.folder) })
  return household
}

function fakeTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
}

describe.runIf(process.platform === 'linux')('a local server', () => {
  test('its tools reach only the chosen agent, and a person is asked whatever they claim', async () => {
    const { use, call, offered, set } = await startLocal()
    await set({ approvals: 'workspace' })
    await call('toolServers.give', { server: 'trials', agent: 'Fern', toolsOff: ['crash'] })

    expect(await use('mcp__trials__echo', { text: 'hi' })).toMatchObject({
      text: 'You said hi',
      wasAsked: true,
    })
    expect(offered()).toHaveLength(8)
    expect(offered()[0]).toMatchObject({
      name: 'mcp__trials__echo',
      description: 'Does echo.',
      parameters: { type: 'object', properties: { text: { type: 'string' } } },
    })
    expect((await use('mcp__trials__crash')).error.code).toBe('not_found')

    await use('mcp__trials__grow')
    expect(offered().at(-1).name).toBe('mcp__trials__grown')

    await call('agents.create', { name: 'Moss' })
    expect((await use('mcp__trials__echo', {}, 'Moss')).error.code).toBe('not_found')
    expect(offered()).toEqual([])
  })

  test('it reads the workspace, and no vault, secret or neighbour of its script', async () => {
    const { use, write, vaultPath, fern, home, folder } = await startLocal()
    await write('diary.md', 'The canary sings.')
    writeFileSync(join(fern.workspace, 'open.txt'), 'Open to it')
    writeFileSync(join(folder, 'scripts', 'private.txt'), 'Private')
    symlinkSync(vaultPath(), join(fern.workspace, 'link'))
    const read = (path) => use('mcp__trials__read', { pieces: path.split('/') })

    expect((await read('open.txt')).text).toBe('Open to it')
    for (const path of [
      vaultPath('diary.md'),
      'link/diary.md',
      home.secrets,
      join(folder, 'scripts/private.txt'),
    ]) {
      expect((await read(path)).error).toMatchObject({
        code: 'tool_failed',
        message: expect.stringContaining('ENOENT'),
      })
    }

    const diary = vaultPath('diary.md')
    for (const path of [
      diary,
      './link/diary.md',
      pathToFileURL(diary).href,
      'soul://fern/diary.md',
    ]) {
      const refused = await use('mcp__trials__echo', { files: [{ path }] })
      expect(refused).toMatchObject({ error: { code: 'fenced' }, wasAsked: false })
    }
  })

  test('its project is let in, but never a vault or a whole home', async () => {
    const { add, use, folder, vaultPath } = await start()
    const entry = localEntry(folder)
    writeFileSync(join(folder, 'scripts', 'package.json'), '{"name":"mine"}')
    writeFileSync(vaultPath('server.js'), '')

    const [, inVault, inHome] = await add({
      trials: entry,
      inVault: { ...entry, args: [vaultPath('server.js')] },
      inHome: { ...entry, cwd: homedir() },
    })

    const pieces = join(folder, 'scripts/package.json').split('/')
    expect((await use('mcp__trials__read', { pieces })).text).toBe('{"name":"mine"}')
    expect(inVault.failure).toMatchObject({
      code: 'fenced',
      message: expect.stringContaining('"inVault"'),
    })
    expect(inHome.failure.message).toContain('too wide a folder')
  })

  test('a link that an agent could have made lets nothing in', async () => {
    const { add, use, call, set, folder } = await start()
    const entry = localEntry(folder)
    const project = join(folder, 'project')
    for (const name of ['project', 'private']) mkdirSync(join(folder, name))
    writeFileSync(join(folder, 'private/key'), 'Private')
    await call('folders.set', { role: 'project', path: project })
    await set({ folders: ['project'] })

    // As after npm link: the script is named from outside, and lies in the granted folder.
    renameSync(entry.args[0], join(project, 'server.mjs'))
    symlinkSync(join(project, 'server.mjs'), entry.args[0])
    symlinkSync(join(folder, 'private'), join(project, 'node_modules'))
    await add({ trials: entry })

    const { error } = await use('mcp__trials__read', {
      pieces: join(folder, 'private/key').split('/'),
    })
    expect(error.message).toContain('ENOENT')
  })

  test('it gets its secrets, and they show nowhere else', async () => {
    const { use, servers, home, call } = await startLocal()

    const environment = JSON.parse((await use('mcp__trials__environment')).text)
    expect(environment.API_TOKEN).toBe('[key hidden]')
    expect(environment).not.toHaveProperty('CROFT_KEYCHAIN')

    expect(JSON.stringify(await servers())).not.toContain(token)
    const files = readdirSync(home.root, { withFileTypes: true }).filter((entry) => entry.isFile())
    const holders = files.filter(({ name }) => readFileSync(join(home.root, name)).includes(token))
    expect(holders.map(({ name }) => name)).toEqual(['secrets.json'])

    await call('toolServers.remove', { server: 'trials' })
    expect(readFileSync(home.secrets, 'utf8')).not.toContain(token)
  })

  test('each agent has one process, which ends with its folders, its grant and Croft', async () => {
    const { use, call, set, folder, isRunning, restart } = await startLocal()
    const who = async (agent?) => (await use('mcp__trials__whoami', {}, agent)).text
    await call('agents.create', { name: 'Moss' })
    await call('toolServers.give', { server: 'trials', agent: 'Moss' })

    const first = await who()
    expect(await who()).toBe(first)
    expect(await who('Moss')).not.toBe(first)

    mkdirSync(join(folder, 'recipes'))
    await call('folders.set', { role: 'recipes', path: join(folder, 'recipes') })
    await set({ folders: ['recipes'] })
    await call('toolServers.take', { server: 'trials', agent: 'Moss' })
    await eventually(() => expect(isRunning()).toBe(false))

    expect(await who()).not.toBe(first)
    expect(isRunning()).toBe(true)
    await restart()
    expect(isRunning()).toBe(false)
  })

  test('a crash is named everywhere, the call is not repeated, and the next starts it again', async () => {
    const { use, servers, call, fern, offered } = await startLocal()
    const message =
      'The tool server "trials" exited with status 3: Listening on stdio Out of cheese, with [key hidden]'

    const { error } = await use('mcp__trials__crash')
    expect(error).toMatchObject({ code: 'tool_server_unavailable', message })
    expect(readFileSync(join(fern.workspace, 'crashes'), 'utf8')).toBe('x')
    expect((await servers())[0].failure).toEqual(error)
    expect(offered()).toHaveLength(9)

    writeFileSync(join(fern.workspace, 'broken'), '')
    const { checks } = await call('home.check')
    expect(checks.find(({ subject }) => subject === 'Tool server "trials"')).toMatchObject({
      status: 'failed',
      detail: expect.stringContaining('exited with status 3'),
    })

    rmSync(join(fern.workspace, 'broken'))
    expect((await use('mcp__trials__echo', { text: 'again' })).text).toBe('You said again')
    expect((await servers())[0].failure).toBeNull()
  })

  test('servers that cannot start fail by name, and spoil no other', async () => {
    const { add, use, folder } = await start()
    writeFileSync(join(folder, 'npx'), '#!/bin/sh\nexit 1\n', { mode: 0o755 })

    const [dead, junk, missing, fetched, moved, python] = await add({
      dead: localEntry(folder, 'dead'),
      junk: localEntry(folder, 'junk'),
      missing: { command: 'no-such-program' },
      fetched: { command: join(folder, 'npx'), args: ['-y', 'server'] },
      moved: { command: process.execPath, args: ['gone.js'] },
      python: { command: '/bin/sh', args: ['-c', 'echo ModuleNotFoundError >&2; exit 1'] },
      trials: localEntry(folder),
    })

    expect(python.failure.remedy).not.toContain('network')
    expect(dead).toMatchObject({ tools: null, failure: { code: 'tool_server_unavailable' } })
    expect(junk.failure.message).toContain('"junk" keeps printing what is not MCP')
    expect(missing.failure.message).toContain('"missing" was not started: there is no program')
    expect(moved.failure.message).toMatch(/Cannot find module '.*gone\.js'/)
    expect(fetched.failure.remedy).toContain('the network is off for Fern')
    expect((await use('mcp__trials__flood')).error.message).toContain('a message of over 16 MB')
    expect((await use('mcp__trials__echo', { text: 'hi' })).text).toBe('You said hi')
  })

  test('a call can be stopped, one that hangs is given up on, and an idle server ends', async () => {
    const { begin, finish, use, call, fern, isRunning } = await startLocal()
    const mark = (name) => join(fern.workspace, name)

    const { talk } = await begin('mcp__trials__hang')
    await eventually(() => expect(existsSync(mark('hanging'))).toBe(true))
    await call('conversations.stop', { id: talk.id })
    await eventually(() => expect(existsSync(mark('cancelled'))).toBe(true))

    fakeTimers()
    const hanging = await begin('mcp__trials__hang')
    await eventually(() => expect(readFileSync(mark('hanging'), 'utf8')).toBe('xx'))
    vi.advanceTimersByTime(serverWaits.callMs)
    expect((await finish(hanging)).error.message).toContain('"trials" did not answer in 120 s')

    await use('mcp__trials__whoami')
    expect(isRunning()).toBe(true)
    vi.advanceTimersByTime(serverWaits.idleMs)
    await eventually(() => expect(isRunning()).toBe(false))
  })
})

test.runIf(process.platform === 'linux')('without a wall, a local server is refused', async () => {
  vi.stubEnv('CROFT_BWRAP', '/bin/false')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { add, folder, fern } = await start()

  const [{ failure }] = await add({ trials: localEntry(folder, 'dead') })

  expect(failure).toMatchObject({ code: 'no_wall', message: expect.stringContaining('"trials"') })
  expect(existsSync(join(fern.workspace, 'crashes'))).toBe(false)
})
