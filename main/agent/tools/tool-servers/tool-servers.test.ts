import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { startHousehold } from '../../../../e2e/support/household.ts'
import { localEntry, startRemoteServer, token } from '../../../../e2e/support/tool-servers.ts'
import { serverWaits } from './limits.ts'

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 })

async function start() {
  const household = await startHousehold()
  const { call, model, inbox, talkTo, folder } = household

  /** Has the model call a tool, and allows it if a person is asked. */
  async function begin(name, input = {}, agent = 'Fern') {
    const talk = await talkTo(agent)
    model.always(({ body }) =>
      body.messages.at(-1).role === 'tool' ? 'Done.' : { calls: [{ name, input }] },
    )
    const wasAsked = (await talk.say('Go on.')).state === 'waiting'
    const answering =
      wasAsked && call('inbox.answer', { id: (await inbox())[0].id, answer: 'allow' })
    return { talk, wasAsked, answering }
  }

  async function finish({ talk, wasAsked, answering }) {
    await answering
    expect(await talk.wait()).toMatchObject({ state: 'done', reply: 'Done.' })
    return { ...(await talk.results())[0], wasAsked }
  }

  return {
    ...household,
    begin,
    finish,
    use: async (name, input?, agent?) => finish(await begin(name, input, agent)),
    add: async (mcpServers, agents = ['Fern']) =>
      (await call('toolServers.add', { config: { mcpServers }, agents })).added,
    servers: async () => (await call('toolServers.list')).servers,
    offered: () =>
      model.requests
        .at(-1)
        .body.tools.map((tool) => tool.function)
        .filter(({ name }) => name.startsWith('mcp__')),
    /** Whether any process still has this household's script on its command line. */
    isRunning: () =>
      readdirSync('/proc').some((pid) => commandLineOf(pid).includes(join(folder, 'scripts'))),
  }
}

function commandLineOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8')
  } catch {
    return ''
  }
}

async function startLocal() {
  const household = await start()
  await household.add({ trials: localEntry(household.folder) })
  return household
}

async function startRemote() {
  const remote = await startRemoteServer()
  onTestFinished(remote.close)
  return { ...(await start()), remote }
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
    expect((await call('home.check')).checks.at(-1)).toMatchObject({
      subject: 'Tool server "trials"',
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

    const [dead, junk, missing, fetched] = await add({
      dead: localEntry(folder, 'dead'),
      junk: localEntry(folder, 'junk'),
      missing: { command: 'no-such-program' },
      fetched: { command: join(folder, 'npx'), args: ['-y', 'server'] },
      trials: localEntry(folder),
    })

    expect(dead).toMatchObject({ tools: null, failure: { code: 'tool_server_unavailable' } })
    expect(junk.failure.message).toContain('"junk" keeps printing what is not MCP')
    expect(missing.failure.message).toContain('"missing" was not started: there is no program')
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

describe('a remote server', () => {
  test.each(['/mcp', '/sse'])(
    'at %s it answers, and a call that breaks off is not repeated',
    async (path) => {
      const { add, use, remote } = await startRemote()
      await add({ weather: remote.entry(path) })
      const forecast = (town) => use('mcp__weather__forecast', { town })

      expect((await forecast('Leeds')).text).toBe('Rain in Leeds')
      expect((await forecast(7)).error.code).toBe('tool_failed')
      expect((await forecast('Atlantis')).error).toMatchObject({
        code: 'tool_server_unavailable',
        message: expect.stringContaining('"weather"'),
      })
      expect((await forecast('York')).text).toBe('Rain in York')
      expect(remote.calls).toEqual(['Leeds', 'Atlantis', 'York'])
    },
  )

  test('a wrong key, a wrong address and a closed port fail by name', async () => {
    const { add, call, remote } = await startRemote()

    const [locked, lost, page] = await add({
      locked: { ...remote.entry(), headers: { Authorization: 'Bearer wrong-key-1234' } },
      lost: remote.entry('/nowhere'),
      page: remote.entry('/page'),
    })
    expect(locked.failure.message).toBe(
      'The tool server "locked" refused Croft as unauthorized (HTTP 401): Who is [key hidden]?',
    )
    expect(lost.failure.message).toBe('The tool server "lost" answered with HTTP 404.')
    expect(page.failure.message).toContain('"page" does not answer in MCP')

    const values = { Authorization: `Bearer ${token}` }
    expect(await call('toolServers.update', { server: 'locked', values })).toMatchObject({
      failure: null,
      tools: [{ name: 'forecast' }],
    })

    await remote.close()
    await expect(call('toolServers.test', { server: 'locked' })).rejects.toThrow(
      '"locked" cannot be reached',
    )
  })

  test('an agent that would have too many tools is told which server lost out', async () => {
    const { add, call, use, offered, remote } = await startRemote()
    const [, second] = await add({
      first: remote.entry('/mcp?more=59'),
      second: remote.entry('/mcp?more=59'),
    })

    expect(second.tools).toHaveLength(60)
    expect((await call('home.check')).checks.at(-1)).toMatchObject({
      status: 'warning',
      detail: expect.stringContaining('Fern gets only 40 of these 60 tools'),
    })
    expect((await use('mcp__second__forecast', { town: 'Hull' })).text).toBe('Rain in Hull')
    expect(offered()).toHaveLength(100)
  })

  test('an edit keeps its secrets, but none follows it to another host', async () => {
    const { add, call, remote, home } = await startRemote()
    const [{ id, config }] = await add({ weather: remote.entry() })

    const edit = { server: id, name: 'sky', config: config.replace('/mcp', '/sse') }
    expect(await call('toolServers.update', edit)).toMatchObject({
      name: 'sky',
      failure: null,
      tools: [{}],
    })
    expect(Object.keys(JSON.parse(readFileSync(home.secrets, 'utf8')))).toHaveLength(1)

    const moved = { server: id, config: config.replace('127.0.0.1', 'localhost') }
    await expect(call('toolServers.update', moved)).rejects.toThrow(
      'needs a value for ${Authorization}',
    )
  })
})

test('a local-only agent is given no server on the internet', async () => {
  const { call, set } = await start()
  await set({ localOnly: true })

  const config = { far: { url: 'https://tools.example/mcp' } }
  expect(await call('toolServers.add', { config, agents: ['Fern'] })).toMatchObject({
    added: [{ agents: [], locality: { place: 'internet' } }],
    skipped: [{ what: 'far for Fern' }],
  })
  for (const method of ['toolServers.give', 'toolServers.test']) {
    await expect(call(method, { server: 'far', agent: 'Fern' })).rejects.toMatchObject({
      code: 'local_only',
    })
  }
})

test('nothing is half added, a known name is skipped, and an agent adds nothing', async () => {
  const { add, call, servers, home, as } = await start()
  const good = { command: 'good', env: { API_TOKEN: token } }

  await expect(
    add({ good, bad: { command: 'bad', env: { A: '${MISSING}' } } }, []),
  ).rejects.toThrow('"bad" needs a value for ${MISSING}')
  await expect(add({ good }, ['Nobody'])).rejects.toMatchObject({ code: 'not_found' })
  await expect(as('Fern')('toolServers.add', { config: { good } })).rejects.toMatchObject({
    code: 'forbidden',
  })
  expect(await servers()).toEqual([])
  expect(existsSync(home.secrets)).toBe(false)

  await add({ good }, [])
  expect(await call('toolServers.add', { config: { GOOD: good } })).toEqual({
    added: [],
    skipped: [{ what: 'GOOD', why: 'You already have a server of that name.' }],
  })
})
