import { expect, test } from 'vitest'
import { outcome, startFamily, talk } from '../../../e2e/support/family.ts'

const toolNames = (request) => request.body.tools.map((tool) => tool.function.name)

test.each(['child', 'guest'])('a %s can loosen nothing', async (role) => {
  const { kim, pip, model, folder, call } = await startFamily(role)
  const [{ id }] = (await call('providers.list')).providers
  const [agent, { baseUrl }] = ['Pip', model]
  const config = JSON.stringify({ mcpServers: { some: { url: baseUrl } } })

  const attempts = [
    ['agents.update', { agent, tools: { Bash: true } }],
    ['agents.update', { agent, approvals: 'workspace' }],
    ['agents.update', { agent, network: true }],
    ['agents.update', { agent, privateHosts: [new URL(baseUrl).host] }],
    ['agents.update', { agent, folders: ['home'] }],
    ['providers.add', { name: 'Mine', kind: 'anthropic', baseUrl, model: 'big' }],
    ['providers.discover', { addresses: [baseUrl] }],
    ['providers.models', { baseUrl }],
    ['providers.update', { id, model: 'big' }],
    ['providers.test', { id }],
    ['toolServers.add', { config }],
    ['folders.set', { role: 'home', path: folder }],
    ['terminals.list', {}],
    ['terminals.open', { agent }],
    ['terminals.browse', { path: folder }],
    ['wall.enclose', { agent, command: ['true'] }],
    ['clients.launch', { agent, client: 'codex' }],
    ['tokens.create', { agent, label: 'Mine' }],
    ['children.setRules', { name: 'Kim', terminal: true }],
  ]
  for (const [method, input] of attempts)
    expect([method, await outcome(kim.call(method, input))]).toEqual([method, 'forbidden'])

  expect(pip).toMatchObject({ tools: { Bash: false, Read: true }, approvals: 'ask' })
  expect([...model.requests, ...model.inquiries]).toEqual([])
})

test('a tool that is allowed later takes effect, and taking it away ends the turn', async () => {
  const { kim, model, setRules, folder } = await startFamily()
  await kim.call('agents.update', { agent: 'Pip', tools: { Glob: false } })
  const chat = await talk(kim, 'Pip')
  model.script('Hello.', { calls: [{ name: 'Write', input: { file_path: 'a', content: '' } }] })

  await chat.say('Hi')
  await setRules({ tools: { Bash: true, Grep: false }, terminal: true })
  expect((await chat.say('Again')).state).toBe('waiting')

  const [before, after] = model.requests.map(toolNames)
  expect(['Bash', 'Grep', 'Glob'].filter((tool) => before.includes(tool))).toEqual(['Grep'])
  expect(['Bash', 'Grep', 'Glob'].filter((tool) => after.includes(tool))).toEqual(['Bash'])
  expect(await kim.call('terminals.list')).toEqual({ tabs: [] })
  expect(await outcome(kim.call('terminals.browse', { path: folder }))).toBe('forbidden')

  await setRules({ tools: { Bash: false } })
  expect((await chat.wait()).state).toBe('stopped')
})

test('taking the terminal away closes its tabs', async () => {
  const { kim, setRules } = await startFamily()
  await setRules({ terminal: true, network: true })
  expect((await kim.call('agents.list')).agents).toMatchObject([{ network: true }])
  expect(await kim.call('terminals.open', { agent: 'Pip' })).toMatchObject({ walled: true })

  await setRules({ terminal: false, network: false })
  await setRules({ terminal: true })
  expect(await kim.call('terminals.list')).toEqual({ tabs: [] })
  expect((await kim.call('agents.list')).agents).toMatchObject([{ network: false }])
})

test('a barred model fails by name, and nothing falls back to it', async () => {
  const { kim, model, addModel, call, setRules } = await startFamily()
  const [{ id: first }] = (await call('providers.list')).providers
  const [gentle, hidden] = [await addModel('Gentle'), await addModel('Mine', { private: true })]
  await kim.call('agents.update', { agent: 'Pip', providerId: first })
  expect(await outcome(setRules({ providerIds: [hidden.id] }))).toBe('not_found')
  await setRules({ providerIds: [gentle.id] })

  const chat = await talk(kim, 'Pip')
  expect((await chat.say('Hi')).error.message).toBe('Your rules do not allow the model "Scripted".')
  expect((await kim.call('providers.list')).providers).toMatchObject([{ name: 'Gentle' }])

  await kim.call('agents.update', { agent: 'Pip', providerId: null, fallbacks: [first] })
  gentle.script({ status: 400, body: { error: { message: 'No.' } } })
  expect((await chat.say('Hi')).error.message).toContain('No fallback could be used')
  expect(await outcome(kim.call('agents.create', { name: 'B', providerId: hidden.id }))).toBe(
    'not_found',
  )
  expect([model.requests.length, gentle.requests.length]).toEqual([0, 1])
})

test('hours end a turn before its next request, a retry too, and reading goes on', async () => {
  const { kim, model, setRules, setClock } = await startFamily()
  const span = { from: '11:00', until: '13:00' }
  await setRules({ hours: { monday: span, tuesday: span }, terminal: true })
  model.script(() => (setClock(7, 13), { status: 503 }), 'Good morning.')

  const chat = await talk(kim, 'Pip')
  expect((await chat.say('Hi')).error).toMatchObject({
    code: 'outside_hours',
    message: expect.stringContaining('tomorrow at 11:00'),
  })
  expect((await chat.say('Please')).error.code).toBe('outside_hours')
  expect(model.requests).toHaveLength(1)
  expect(await outcome(kim.call('terminals.open', { agent: 'Pip' }))).toBe('outside_hours')
  expect(await chat.blocks('text')).toHaveLength(2)
  expect((await kim.call('children.ownRules')).rules.closed.code).toBe('outside_hours')

  setClock(8, 11)
  expect((await chat.say('Hi')).reply).toBe('Good morning.')
})

test("an adult's budget outlasts a child's own caps and a new agent, until midnight", async () => {
  const { kim, model, call, setRules, setClock } = await startFamily()
  model.always('Hello.')
  await setRules({ dailyTokens: 1 })
  expect((await (await talk(kim, 'Pip')).say('Hi')).state).toBe('done')

  await kim.call('budgets.set', { dailyTokens: 1e9 })
  await kim.call('agents.create', { name: 'Other' })
  const chat = await talk(kim, 'Other')
  expect((await chat.say('Hi')).error.code).toBe('budget_exceeded')
  expect((await call('children.rules', { name: 'kim' })).today.requests).toBe(1)
  expect((await call('usage.report')).total.requests).toBe(0)

  setClock(8, 0)
  expect((await chat.say('Hi')).state).toBe('done')
})

test('adults read only what is said while the child is told so', async () => {
  const { kim, model, call, setRules, setClock } = await startFamily()
  const list = () => call('children.conversations', { name: 'Kim' })
  const read = ({ id }) => call('children.readConversation', { name: 'Kim', id })
  const [old, goingOn] = [await talk(kim, 'Pip'), await talk(kim, 'Pip')]
  model.script('SECRET reply')
  await old.say('SECRET one')
  expect(await outcome(list())).toBe('forbidden')

  model.script(async () => {
    setClock(7, 9)
    await setRules({ adultsRead: true })
    setClock(7, 14)
    return 'SECRET late reply'
  }, 'Open reply')
  await goingOn.say('SECRET two')
  await goingOn.say('Open words')
  const before = (await goingOn.read()).messages.at(-1).id
  const branch = await kim.call('conversations.branch', { id: goingOn.id, before })

  expect((await read(goingOn)).messages.map(({ text }) => text)).toEqual([
    'Open words',
    'Open reply',
  ])
  expect((await list()).conversations).toHaveLength(2)
  expect(JSON.stringify([await list(), await read(branch)])).not.toContain('SECRET')
  expect(await outcome(read(old))).toBe('not_found')
  expect(await outcome(call('conversations.read', { id: goingOn.id }))).toBe('not_found')
  expect((await kim.call('children.ownRules')).rules.adultsRead).toBe(true)

  await setRules({ adultsRead: false })
  expect(await outcome(read(goingOn))).toBe('forbidden')
  await setRules({ adultsRead: true })
  expect((await list()).conversations).toEqual([])
})
