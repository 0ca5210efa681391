import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'

const refusalOf = (calling) =>
  calling.then(
    () => 'allowed',
    (error) => error.toJSON(),
  )
const codeOf = (calling) =>
  calling.then(
    () => 'allowed',
    ({ code }) => code,
  )
const systemOf = async (call, agent) =>
  (await call('prompts.view', { agent })).parts.map(({ text }) => text).join('\n')

/** Ada owns it. Bob is an adult, Kit a child and Gil a guest, and each has a Fern. */
async function startFamily() {
  const ada = await startHousehold()
  const [bob, kit, gil] = [
    await ada.addPerson('Bob'),
    await ada.addPerson('Kit', 'child'),
    await ada.addPerson('Gil', 'guest'),
  ]
  for (const { call } of [bob, kit, gil]) await call('agents.create', { name: 'Fern' })
  return { ada, bob, kit, gil }
}

test('the access page and the door agree for every person, agent and vault', async () => {
  const { ada, bob, kit, gil } = await startFamily()
  const people = { Ada: ada, Bob: bob, Kit: kit, Gil: gil }
  await ada.call('agents.create', { name: 'Visitor', standing: 'guest' })
  await ada.call('agents.create', { name: 'Keeper', standing: 'steward' })
  await bob.call('agents.create', { name: 'Warden', standing: 'steward' })
  await bob.call('agents.create', { name: 'Unspoken' })
  await ada.call('access.grant', { vault: 'fern', steward: 'Keeper' })
  await bob.call('access.grant', { vault: 'fern.bob', steward: 'keeper', person: 'ada' })

  const parties = []
  for (const [person, { call, as }] of Object.entries(people)) {
    parties.push({ person, agent: null, call })
    for (const { name } of (await call('agents.list')).agents)
      parties.push({ person, agent: name, call: as(name) })
  }

  // A delete of a note that is not there gets as far as the note only with the right to write.
  async function doorsAnswer({ call }, vault) {
    const read = await codeOf(call('notes.list', { vault }))
    const write = await refusalOf(
      call('notes.delete', { id: `soul://${vault}/no.md`, expectedRevision: 'x' }),
    )
    if (write.message.startsWith('There is no note')) return read === 'allowed' && 'write'
    if (write.code === 'read_only') return read === 'allowed' && 'read'
    return write.code === 'not_found' && read === 'not_found' && 'none'
  }

  const reached = {}
  for (const [viewer, { call }] of Object.entries(people)) {
    const { vaults } = await call('access.read')
    if (viewer !== 'Bob') expect(JSON.stringify(vaults)).not.toMatch(/unspoken|\.bob/i)

    for (const { name, entries } of vaults) {
      for (const party of parties) {
        const entry = entries.find(
          ({ person, agent }) => person === party.person && agent === party.agent,
        )
        if (!entry && name === 'shared') continue
        const level = await doorsAnswer(party, name)
        // Whoever is left off the page of a private vault does not reach it.
        expect([name, party.person, party.agent, level]).toEqual([
          name,
          party.person,
          party.agent,
          entry?.level ?? 'none',
        ])
        if (level !== 'none') (reached[name] ??= {})[`${party.person}/${party.agent ?? ''}`] = level
      }
    }
  }

  expect(reached).toMatchObject({
    shared: { 'Kit/': 'write', 'Ada/Visitor': 'read', 'Bob/Fern': 'write' },
  })
  expect(reached['shared']).not.toHaveProperty(['Gil/'])
  expect(await doorsAnswer({ call: gil.as('Fern') }, 'shared')).toBe('none')
  expect(reached['fern']).toEqual({ 'Ada/': 'write', 'Ada/Fern': 'write', 'Ada/Keeper': 'read' })
  expect(reached['fern.bob']).toEqual({
    'Bob/': 'write',
    'Bob/Fern': 'write',
    'Ada/Keeper': 'read',
  })
  expect(reached['keeper']).toEqual({ 'Ada/': 'write', 'Ada/Keeper': 'write' })
  expect(reached['fern.gil']).toEqual({ 'Gil/': 'write', 'Gil/Fern': 'write' })
  expect(reached['guest-souls/visitor']).toEqual({ 'Ada/': 'write', 'Ada/Visitor': 'write' })
})

test('only a vault’s own person grants it, and a grant ends with the standing', async () => {
  const { ada, bob, kit } = await startFamily()
  await ada.call('agents.create', { name: 'Keeper', standing: 'steward' })
  await bob.call('notes.write', { id: 'soul://fern.bob/memory/a.md', text: 'heron' })
  const grant = { vault: 'fern.bob', steward: 'Keeper', person: 'Ada' }
  const hits = async () => (await ada.as('Keeper')('notes.search', { query: 'heron' })).hits.length

  expect(await codeOf(ada.call('access.grant', grant))).toBe('not_found')
  expect(await codeOf(bob.call('access.grant', { ...grant, steward: 'Fern' }))).toBe('not_found')
  expect(await codeOf(kit.call('access.grant', { ...grant, vault: 'fern.kit' }))).toBe('forbidden')
  expect(await codeOf(ada.call('access.grant', { ...grant, vault: 'keeper' }))).toBe('forbidden')
  expect(await codeOf(ada.call('access.grant', { ...grant, vault: 'shared' }))).toBe('forbidden')
  expect(await hits()).toBe(0)

  const endings = [
    () => bob.call('access.revoke', grant),
    ...[
      [ada, 'Keeper', ['member', 'steward']],
      [bob, 'Fern', ['steward', 'member']],
    ].map(([{ call }, agent, standings]) => async () => {
      for (const standing of standings) await call('agents.update', { agent, standing })
    }),
  ]
  for (const end of endings) {
    await bob.call('access.grant', grant)
    expect(await hits()).toBe(1)
    expect(await systemOf(ada.call, 'Keeper')).toContain('- soul://fern.bob/')

    await end()
    expect(await hits()).toBe(0)
    expect(await systemOf(ada.call, 'Keeper')).not.toContain('fern.bob')
  }
})

test('a vault’s name tells nobody of another’s agent, and none collide on disk', async () => {
  const ada = await startHousehold()
  const [zoe, zoë] = [await ada.addPerson('Zoe'), await ada.addPerson('Zoë')]
  const absent = await refusalOf(ada.call('notes.list', { vault: 'moss.zoe' }))

  const made = [
    await zoe.call('agents.create', { name: 'Moss' }),
    await zoe.call('agents.create', { name: 'Möss' }),
    await zoë.call('agents.create', { name: 'MOSS' }),
  ]
  expect(await refusalOf(ada.call('notes.list', { vault: 'moss.zoe' }))).toEqual(absent)
  made.push(await ada.call('agents.create', { name: 'Moss' }))

  const names = ['moss.zoe', 'moss-2.zoe', 'moss.zoe-2', 'moss']
  const { vaults } = await ada.call('vaults.footprint')
  expect(vaults.slice(2).map(({ name }) => name)).toEqual(names)
  expect(made.map(({ vault }) => vault)).toEqual(names)
  expect(readdirSync(ada.home.workspaces).sort()).toEqual(['fern', ...names].sort())
})

test('a guest agent has its own memory and nothing else, until a person switches it on', async () => {
  const { call, as, model, talkTo, home } = await startHousehold()
  const guest = await call('agents.create', { name: 'Férn', standing: 'guest' })
  expect(guest).toMatchObject({ vault: 'guest-souls/fern', promptBuilder: 'guest' })

  const append = (note) => ({ name: 'soul_vault', input: { action: 'append', note, text: 'tea' } })
  const read = (file_path) => ({ name: 'Read', input: { file_path } })
  const shell = { name: 'Bash', input: { command: 'true' } }
  model.script(
    { calls: [append('core/a.md'), append('soul://shared/a.md'), read('a.txt'), shell] },
    'Done.',
  )
  const talk = await talkTo('Férn')
  await talk.say('Hello')

  expect(model.requests[0].body.tools.map((tool) => tool.function.name)).toEqual(['soul_vault'])
  expect((await talk.results()).map(({ error }) => error?.code)).toEqual([
    undefined,
    'read_only',
    'forbidden',
    'forbidden',
  ])
  expect(
    (await as('Férn')('notes.read', { id: 'soul://guest-souls/fern/core/a.md' })).text,
  ).toContain('tea')

  // The last part of its name is also the whole name of another agent's vault.
  await call('agents.update', { agent: 'Férn', tools: { Read: true } })
  model.script({ calls: [read(join(home.agentHomes, 'fern/.profile'))] }, 'Done.')
  await talk.say('Again')
  expect((await talk.results()).at(-1).error.code).toBe('fenced')
  expect(await codeOf(call('agents.update', { agent: 'Férn', standing: 'member' }))).toBe(
    'invalid_input',
  )
})

test('nothing enters other people’s prompts without an adult, and guests hear nothing of it', async () => {
  const { ada, bob, kit, gil } = await startFamily()
  const heard = { bob: [], gil: [] }
  ada.runtime().subscribe(bob.caller(), (event) => heard.bob.push(event))
  ada.runtime().subscribe(gil.caller(), (event) => heard.gil.push(event))

  const sweets = { id: 'soul://shared/list.md', text: 'SWEETS' }
  expect(await codeOf(kit.call('notes.write', { ...sweets, author: 'Ada' }))).toBe('forbidden')
  const list = await kit.call('notes.write', sweets)
  const move = { id: list.id, to: 'soul://shared/index/list.md', expectedRevision: list.revision }
  expect(await codeOf(kit.call('notes.move', move))).toBe('read_only')
  expect(
    await codeOf(
      kit.call('notes.append', { id: 'soul://shared/core/rules.md', text: 'NO-BEDTIME' }),
    ),
  ).toBe('read_only')
  expect(await systemOf(bob.call, 'Fern')).not.toMatch(/NO-BEDTIME|list\.md/)

  const [, proposal] = await ada.inbox()
  expect(await codeOf(kit.call('inbox.answer', { id: proposal.id, answer: 'accept' }))).toBe(
    'not_found',
  )
  await ada.call('inbox.answer', { id: proposal.id, answer: 'accept' })
  expect(await systemOf(bob.call, 'Fern')).toContain('NO-BEDTIME')
  expect(await systemOf(gil.call, 'Fern')).not.toMatch(/NO-BEDTIME|soul:\/\/shared/)

  // "Always allow" for the shared vault stops short of what prompts carry.
  const add = (path) =>
    codeOf(bob.as('Fern')('notes.append', { id: `soul://shared/${path}`, text: 'x' }))
  await add('list.md')
  const [{ id, grants }] = (await bob.call('inbox.list')).items
  await bob.call('inbox.answer', { id, answer: 'allow', grant: grants.at(-1).id })
  expect([await add('other.md'), await add('core/rules.md')]).toEqual([
    'allowed',
    'approval_needed',
  ])

  const { entries } = await ada.call('vaults.activity', { vault: 'shared' })
  expect(entries.map(({ author, summary }) => `${author}: ${summary}`)).toEqual([
    'Fern: Create other.md (for Bob)',
    'Fern: Append to list.md (for Bob)',
    'Ada: Accept a proposal: Create core/rules.md (from Kit)',
    'Kit: Create list.md',
  ])
  expect(JSON.stringify(heard.bob)).toContain('rules.md')
  expect(heard.gil).toEqual([])
})
