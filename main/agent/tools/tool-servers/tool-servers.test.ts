import { existsSync, readFileSync } from 'node:fs'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startToolHousehold as start } from '../../../../e2e/support/tool-household.ts'
import { startRemoteServer, token } from '../../../../e2e/support/tool-servers.ts'

async function startRemote() {
  const remote = await startRemoteServer()
  onTestFinished(remote.close)
  return { ...(await start()), remote }
}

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

  test('a grant covers its tool until the server is changed or removed', async () => {
    const { add, use, call, talkTo, inbox, model, remote } = await startRemote()
    await add({ weather: remote.entry('/mcp') })
    const forecast = ['mcp__weather__forecast', { town: 'Leeds' }] as const
    const grants = async () => (await call('grants.list')).grants

    async function allowAlways() {
      const talk = await talkTo()
      model.script({ calls: [{ name: forecast[0], input: forecast[1] }] }, 'Done.')
      expect((await talk.say('Go on.')).state).toBe('waiting')
      await call('inbox.answer', { id: (await inbox())[0].id, answer: 'allow', grant: 'always' })
      await talk.wait()
    }

    await allowAlways()
    expect(await use(...forecast)).toMatchObject({ text: 'Rain in Leeds', wasAsked: false })
    await call('toolServers.update', { server: 'weather', config: remote.entry('/sse') })
    expect(await grants()).toEqual([])

    await allowAlways()
    await call('toolServers.remove', { server: 'weather' })
    expect(await grants()).toEqual([])
  })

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
    expect((await call('home.check')).checks).toContainEqual(
      expect.objectContaining({
        status: 'warning',
        detail: expect.stringContaining('Fern gets only 40 of these 60 tools'),
      }),
    )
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
