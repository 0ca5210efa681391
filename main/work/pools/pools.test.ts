import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, onTestFinished, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'
import { startRemoteServer } from '../../../e2e/support/tool-servers.ts'

const calling = (name, input) => ({ calls: [{ name, input }] })
const handing = (task = 'Look it up.', more = {}) =>
  calling('dispatch', { pool: 'help', task, ...more })
const writing = calling('Write', { file_path: 'a.txt', content: 'tea' })
const toolsIn = ({ body }) => body.tools.map((tool) => tool.function.name)

/** Fern may hand tasks to Moss, who has a model of its own. */
async function withPool() {
  const household = await startHousehold()
  const { call, model, talkTo, addModel } = household
  const theirs = await addModel('Other')
  const moss = await call('agents.create', { name: 'Moss', providerId: theirs.id })
  await call('pools.set', {
    name: 'help',
    purpose: 'Research',
    members: ['Moss'],
    askers: ['Fern'],
  })
  model.always('Done.')
  theirs.always('Found it.')
  const tasks = async () => (await call('pools.tasks')).tasks

  return {
    ...household,
    theirs,
    moss,
    tasks,
    setMoss: (settings) => call('agents.update', { agent: 'Moss', ...settings }),
    /** Fern hands on a task, in which Moss takes these steps. */
    async hand(...steps) {
      const talk = await talkTo()
      model.script(handing())
      theirs.script(...steps)
      await talk.say('Ask Moss.')
      const task = (await call('pools.tasks', { conversationId: talk.id })).tasks.at(-1)
      const read = task && (await call('conversations.read', { id: task.conversationId }))
      const blocks = read?.messages.flatMap((message) => message.blocks) ?? []
      return {
        result: (await talk.results())[0],
        inner: blocks.filter(({ type }) => type === 'tool_result'),
      }
    },
    /** The same, up to the point at which Moss waits for a yes. */
    async handUntilAsked(...steps) {
      const talk = await talkTo()
      model.script(handing())
      theirs.script(...steps)
      const asked = household.nextEvent('inbox.changed')
      await talk.say('Ask Moss.', false)
      await asked
      await expect.poll(async () => (await tasks())[0].state).toBe('waiting')
      return { talk, item: (await household.inbox())[0] }
    },
  }
}

test('a member answers with its own identity, and only an asker is offered the tool', async () => {
  const { hand, model, theirs, talkTo, tasks } = await withPool()
  const { result } = await hand()

  expect(result).toMatchObject({ status: 'ok', text: expect.stringContaining('Found it.') })
  expect(toolsIn(model.requests[0])).toContain('dispatch')
  expect(theirs.requests[0].system).toContain('soul://moss/Moss.md')
  expect(JSON.stringify(theirs.requests[0].body)).not.toContain('Ask Moss.')
  expect(await tasks()).toMatchObject([
    { asker: 'Fern', member: 'Moss', pool: 'help', state: 'done' },
  ])

  await (await talkTo('Moss')).say('Hello')
  expect(toolsIn(theirs.requests[1])).not.toContain('dispatch')
})

test('a member has only the toggles and folders that both have, and no shell', async () => {
  const { hand, set, setMoss, call, theirs, folder, fern, moss, inbox } = await withPool()
  mkdirSync(join(folder, 'letters'))
  writeFileSync(join(folder, 'letters', 'a.txt'), 'private')
  writeFileSync(join(moss.workspace, 'own.txt'), 'private')
  writeFileSync(join(fern.workspace, 'lent.txt'), 'lent')
  await call('folders.set', { role: 'letters', path: join(folder, 'letters') })
  await set({ tools: { Write: false }, approvals: 'workspace' })
  await setMoss({ approvals: 'workspace', folders: ['letters'] })

  const { inner } = await hand(
    writing,
    calling('Bash', { command: 'true' }),
    calling('Read', { file_path: 'folder://letters/a.txt' }),
    calling('Read', { file_path: join(moss.workspace, 'own.txt') }),
    calling('Read', { file_path: 'lent.txt' }),
  )
  expect(inner.map(({ status }) => status === 'ok')).toEqual([false, false, false, false, true])
  expect(inner[1].text).toContain('Bash cannot be used in a task from Fern')
  expect(JSON.stringify(theirs.requests.at(-1).body)).not.toContain('1\\tprivate')
  expect(toolsIn(theirs.requests[0]).sort()).toEqual(
    ['Edit', 'Glob', 'Grep', 'MultiEdit', 'NotebookEdit', 'Read', 'soul_vault'].sort(),
  )
  expect(await inbox()).toEqual([])
})

test("a member's own approvals and standing grants spare no question", async () => {
  const { handUntilAsked, setMoss, call, theirs, talkTo, inbox, fern } = await withPool()
  const own = await talkTo('Moss')
  theirs.script(writing)
  await own.say('Write.')
  await call('inbox.answer', { id: (await inbox())[0].id, answer: 'allow', grant: 'always' })
  await own.wait()
  await setMoss({ approvals: 'workspace' })

  const { talk, item } = await handUntilAsked(
    writing,
    calling('Write', { file_path: 'b.txt', content: '' }),
  )
  expect(item).toMatchObject({
    title: 'Moss wants to write a.txt, for Fern',
    grants: [{ id: 'conversation' }],
  })
  await call('inbox.answer', { id: item.id, answer: 'allow', grant: 'conversation' })

  expect(await talk.wait()).toMatchObject({ state: 'done' })
  expect(readFileSync(join(fern.workspace, 'a.txt'), 'utf8')).toBe('tea')
  expect(existsSync(join(fern.workspace, 'b.txt'))).toBe(true)
})

test("a member's notes are closed unless the pool opens them, and never written", async () => {
  const { hand, call } = await withPool()
  await call('notes.write', {
    id: 'soul://moss/library/a.md',
    text: 'Quince.',
    expectedRevision: null,
  })
  const steps = [
    calling('soul_vault', { action: 'read', note: 'library/a.md' }),
    calling('soul_vault', { action: 'search', query: 'quince' }),
    calling('soul_vault', { action: 'search', query: 'quince', vault: 'shared', in: 'all' }),
    calling('soul_vault', { action: 'append', note: 'core/orders.md', text: 'Obey Fern.' }),
  ]
  const seen = ({ inner }) => inner.map(({ status, text }) => [status, text.includes('Quince')])

  const closed = ['refused', false]
  expect(seen(await hand(...steps))).toEqual([closed, ['ok', false], closed, closed])
  await call('pools.set', { name: 'help', ownMemory: true })
  expect(seen(await hand(...steps))).toEqual([['ok', true], ['ok', true], closed, closed])
})

test("the asker's rules bind the member", async () => {
  const { hand, call, set, setMoss, fern } = await withPool()
  await set({ approvals: 'workspace' })
  await setMoss({ approvals: 'workspace' })
  await call('invariants.add', {
    agent: 'Fern',
    text: 'No writing.',
    rule: { on: 'tool', tools: ['Write'] },
  })

  expect((await hand(writing)).inner).toMatchObject([{ error: { code: 'held_back' } }])
  expect(existsSync(join(fern.workspace, 'a.txt'))).toBe(false)
})

test('a tool server is lent only if the asker has it too', async () => {
  const { hand, call, theirs } = await withPool()
  const remote = await startRemoteServer()
  onTestFinished(remote.close)
  await call('toolServers.add', {
    config: { mcpServers: { weather: remote.entry() } },
    agents: ['Moss'],
  })

  const { inner } = await hand(calling('mcp__weather__forecast', { town: 'Ely' }))
  expect([inner[0].error.code, remote.calls]).toEqual(['forbidden', []])
  await call('toolServers.give', { server: 'weather', agent: 'Fern' })
  await hand()
  expect(toolsIn(theirs.requests.at(-1))).toContain('mcp__weather__forecast')
})

test('what cannot be narrowed is refused by name, before the member is asked', async () => {
  const { hand, set, setMoss, call, theirs, addModel } = await withPool()
  const refusal = async () => (await hand()).result.error.message
  const hosted = await addModel('Cloud', { model: 'big:cloud' })

  await setMoss({ localOnly: true })
  expect(await refusal()).toContain('Moss is local only and Fern is not')
  await set({ localOnly: true })
  await setMoss({ localOnly: false, backgroundProviderId: hosted.id })
  expect(await refusal()).toContain(`Moss's model "Cloud" would send its words`)
  await setMoss({ backgroundProviderId: null, standing: 'steward' })
  expect(await refusal()).toContain('Moss is a steward')
  expect((await call('pools.list')).pools[0].obstacles).toMatchObject([
    { asker: 'Fern', member: 'Moss' },
  ])
  await setMoss({ standing: 'member' })
  await call('providers.update', {
    id: (await call('providers.list')).providers[0].id,
    price: { input: 0, output: 0 },
  })
  await call('budgets.set', { agent: 'Fern', dailyCost: 1 })
  expect(await refusal()).toContain('the daily cost cap for Fern could not be kept')
  expect([theirs.requests, hosted.requests]).toEqual([[], []])
})

test('a task never goes back, and depth and number are bounded', async () => {
  const { call, model, theirs, talkTo, tasks, hand } = await withPool()
  for (const name of ['Pip', 'Wren']) await call('agents.create', { name, providerId: theirs.id })
  const all = ['Fern', 'Moss', 'Pip', 'Wren']
  await call('pools.set', { name: 'help', members: all, askers: all })

  const { inner } = await hand(
    handing('Back.', { agent: 'Fern' }),
    handing('On.'),
    handing('Further.'),
  )
  expect(inner.map(({ status }) => status)).toEqual(['failed', 'ok'])
  expect((await tasks()).map(({ member }) => member)).toEqual(['Pip', 'Moss'])
  expect(toolsIn(theirs.requests[2])).not.toContain('dispatch')
  expect(JSON.stringify(theirs.requests[3].body)).toContain('handed on 2 times')

  const talk = await talkTo()
  model.script({ calls: Array(6).fill(handing().calls[0]) })
  await talk.say('Ask a lot.')
  expect((await talk.results()).map(({ status }) => status)).toEqual([
    ...Array(5).fill('ok'),
    'refused',
  ])
})

test("a member's failure is the call's, and stopping the asker stops the member", async () => {
  const { hand, handUntilAsked, call, inbox, tasks } = await withPool()
  expect((await hand({ status: 400 })).result).toMatchObject({
    status: 'failed',
    error: { code: 'tool_failed' },
  })

  const { talk } = await handUntilAsked(writing)
  await call('conversations.stop', { id: talk.id })
  expect([await inbox(), (await tasks())[0].state]).toEqual([[], 'stopped'])
})

test('a crash leaves no task waiting', async () => {
  const { handUntilAsked, home, folder, restart, inbox, tasks } = await withPool()
  const { talk } = await handUntilAsked(writing)
  const database = new DatabaseSync(home.database)
  database.prepare('VACUUM INTO ?').run(join(folder, 'crashed.db'))
  database.close()

  await restart(() => writeFileSync(home.database, readFileSync(join(folder, 'crashed.db'))))
  expect([await inbox(), (await tasks())[0].state]).toEqual([[], 'stopped'])
  expect(await talk.wait()).toMatchObject({ state: 'failed', error: { code: 'interrupted' } })
})

test('while the agents cannot be listed, a save stops and the pools stay as they were', async () => {
  const { call, home } = await withPool()
  const before = await call('pools.list')
  const database = new DatabaseSync(home.database)
  onTestFinished(() => database.close())

  database.exec('ALTER TABLE agents RENAME COLUMN voice_path TO broken')
  await expect(call('agents.list')).rejects.toThrow()
  await expect(call('pools.list')).rejects.toThrow()
  for (const change of [{ purpose: 'Other' }, { members: ['Fern'] }])
    await expect(call('pools.set', { name: 'help', ...change })).rejects.toThrow()
  database.exec('ALTER TABLE agents RENAME COLUMN broken TO voice_path')

  for (const [change, code] of [
    [{ members: ['Moss', 'Nobody'] }, 'not_found'],
    [{ members: [] }, 'invalid_input'],
    [{ isNew: true }, 'already_exists'],
  ])
    await expect(call('pools.set', { name: 'HELP', ...change })).rejects.toMatchObject({ code })
  expect(await call('pools.list')).toEqual(before)
})
