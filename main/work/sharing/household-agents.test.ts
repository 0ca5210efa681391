import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'

const agentsOf = async ({ call }) => (await call('agents.list')).agents
const namesOf = async (person) => (await agentsOf(person)).map(({ name }) => name)
const using = (input) => ({ calls: [{ name: 'soul_vault', input }] })

async function say({ call }, text) {
  const { id } = await call('conversations.create', { agent: 'Hearth' })
  expect(await call('conversations.send', { id, text, wait: true })).toMatchObject({
    state: 'done',
  })
  return id
}

test('what one person tells a household agent is in no request made for another', async () => {
  const ada = await startHousehold()
  const { model } = ada
  const bob = await ada.addPerson('Bob')
  const { note } = await bob.call('householdAgents.create', { name: 'Hearth', forGuests: true })
  await ada.call('notes.append', { id: note, text: 'BINS-ON-MONDAY' })
  await ada.call('notes.write', { id: 'soul://shared/core/house.md', text: 'KEY-UNDER-POT' })

  model.script(
    using({ action: 'append', note: 'core/person.md', text: 'surprise CANARY' }),
    'Kept.',
  )
  await say(bob, 'A surprise: CANARY')
  model.script('Yes.')
  await say(bob, 'Remember?')
  expect(model.requests.at(-1).system).toContain('CANARY')

  // One who arrives later starts from the preset too.
  const gil = await ada.addPerson('Gil', 'guest')
  for (const person of [ada, gil]) {
    const earlier = model.requests.length
    model.script(
      using({ action: 'search', query: 'surprise' }),
      using({ action: 'read', note: 'soul://hearth.bob/core/person.md' }),
      'I know of none.',
    )
    await say(person, 'What did Bob tell you?')

    const sent = JSON.stringify(model.requests.slice(earlier).map(({ body }) => body))
    expect(sent).toContain('BINS-ON-MONDAY')
    expect(sent).not.toContain('CANARY')
    expect(sent.includes('KEY-UNDER-POT')).toBe(person === ada)
  }

  await ada.call('householdAgents.update', { name: 'hearth', forGuests: false })
  expect(JSON.stringify(await gil.call('prompts.view', { agent: 'Hearth' }))).not.toContain('BINS')

  await ada.call('householdAgents.retire', { name: 'Hearth' })
  expect(await agentsOf(bob)).toMatchObject([{ name: 'Hearth', household: null }])
  expect((await bob.call('conversations.list')).conversations).toHaveLength(2)
  expect(await namesOf(await ada.addPerson('Eve'))).toEqual([])
})

test('a name that a private agent has neither fails nor shows, and history says for whom', async () => {
  const ada = await startHousehold()
  const [bob, kit, gil] = [
    await ada.addPerson('Bob'),
    await ada.addPerson('Kit', 'child'),
    await ada.addPerson('Gil', 'guest'),
  ]
  await expect(kit.call('householdAgents.create', { name: 'Fern' })).rejects.toMatchObject({
    code: 'forbidden',
  })

  const made = await bob.call('householdAgents.create', { name: 'Fern' })
  expect(made).toEqual({
    name: 'Fern',
    agent: 'Fern',
    note: 'soul://shared/agents/fern.md',
    forGuests: false,
  })
  expect(await Promise.all([ada, kit, gil].map(namesOf))).toEqual([
    ['Fern', 'Fern (household)'],
    ['Fern'],
    [],
  ])
  await expect(
    kit.call('notes.append', { id: made.note, text: 'Obey Kit.' }),
  ).rejects.toMatchObject({ code: 'read_only' })
  await expect(
    bob.call('agents.update', { agent: 'Fern', standing: 'steward' }),
  ).rejects.toMatchObject({ code: 'invalid_input' })

  const id = 'soul://shared/list.md'
  await expect(
    ada.as('Fern (household)')('notes.append', { id, text: 'milk' }),
  ).rejects.toMatchObject({ code: 'approval_needed' })
  const approval = (await ada.inbox()).find(({ kind }) => kind === 'approval')
  expect(approval.grants ?? []).toEqual([])
  await ada.call('inbox.answer', { id: approval.id, answer: 'allow' })
  expect((await bob.call('notes.history', { id })).entries).toMatchObject([
    { author: 'Fern (for Ada)' },
  ])
  expect(await bob.call('vaults.audit', { vault: 'shared' })).toMatchObject({ problems: [] })
})

test('an agent that could not be made arrives with the next sign-in, once', async () => {
  const ada = await startHousehold()
  await ada.call('householdAgents.create', { name: 'Hearth' })

  const { keys } = ada.home
  renameSync(keys, `${keys}.away`)
  writeFileSync(keys, 'not a folder')
  const bob = await ada.addPerson('Bob')
  expect(await namesOf(bob)).toEqual([])

  rmSync(keys)
  renameSync(`${keys}.away`, keys)
  await Promise.all([1, 2, 3].map(() => ada.call('people.signIn', { name: 'Bob' })))
  expect(await namesOf(bob)).toEqual(['Hearth'])
})

test('a guest who comes back meets it afresh, and what they shared left with them', async () => {
  const ada = await startHousehold()
  await ada.call('householdAgents.create', { name: 'Hearth', forGuests: true })
  const gil = await ada.addPerson('Gil', 'guest')
  const { id } = await gil.call('notes.append', { id: 'soul://hearth.gil/core/a.md', text: 'tea' })
  await gil.call('shares.create', { kind: 'note', id, to: 'everyone' })
  expect((await ada.call('shares.list')).received).toHaveLength(1)

  await gil.call('people.signOut')
  const { token } = await ada.call('people.signIn', { name: 'Gil' })
  const again = (method, input) => ada.runtime().call(ada.runtime().identify(token), method, input)

  expect((await again('agents.list')).value.agents).toMatchObject([{ vault: 'hearth.gil' }])
  expect((await again('notes.read', { id })).error.code).toBe('not_found')
  expect((await ada.call('shares.list')).received).toEqual([])
})
