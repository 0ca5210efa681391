import { expect, test } from 'vitest'
import { outcome, talk } from '../../../e2e/support/family.ts'
import { startHousehold } from '../../../e2e/support/household.ts'

test('a renamed agent knows its new name, keeps all it had, and answers to the old one', async () => {
  const house = await startHousehold()
  const { call, model, fern } = house
  const saving = { action: 'append', note: 'memory/ada.md', text: 'Ada loves figs.' }
  model.script({ calls: [{ name: 'soul_vault', input: saving }] }, 'Noted.', 'Hello.')
  const chat = await talk(house, 'Fern')
  await chat.say('I love figs')
  await call('facts.add', { agent: 'Fern', text: 'The cat is called Biscuit.' })

  const name = 'Ivy: $& "II"'
  expect(await call('agents.rename', { agent: 'fern', name })).toMatchObject({
    name,
    vault: fern.vault,
    workspace: fern.workspace,
    badge: fern.badge,
  })

  expect(await chat.say('Who are you?')).toMatchObject({ state: 'done' })
  const { system } = model.requests.at(-1)!
  expect(system).toContain(`You are ${name}.`)
  expect(system).not.toContain('You are Fern')
  expect(system).toContain('Biscuit')
  expect((await call('today.learned')).learned).toMatchObject([{ text: 'Ada loves figs.' }])
  expect(await call('conversations.create', { agent: 'Fern' })).toMatchObject({ agent: name })

  await call('agents.create', { name: 'Fern' })
  expect(await call('conversations.create', { agent: 'Fern' })).toMatchObject({ agent: 'Fern' })
})

test('a name that cannot be given changes nothing, and a missing voice note is no obstacle', async () => {
  const { call, read } = await startHousehold()
  await call('agents.create', { name: 'Moss' })
  await call('householdAgents.create', { name: 'Hearth' })
  const rename = (agent, name) => outcome(call('agents.rename', { agent, name }))
  const voice = await read('Fern.md')

  expect(await rename('Fern', 'MOSS')).toBe('already_exists')
  expect(await rename('Fern', ' ')).toBe('invalid_input')
  expect(await rename('Hearth', 'Mine')).toBe('forbidden')
  expect(await rename('Nobody', 'Ivy')).toBe('not_found')
  expect(await read('Fern.md')).toEqual(voice)

  await call('notes.delete', { id: voice.id, expectedRevision: voice.revision })
  expect(await rename('Fern', 'FERN')).toBe('ok')
})

test('an archived agent asks no model by any way, loses nothing, and comes back', async () => {
  const house = await startHousehold()
  const { call, model, set } = house
  model.always('Hello.')
  expect(await outcome(set({ archived: true }))).toBe('invalid_input')
  await call('agents.create', { name: 'Moss' })
  await house.write('kept.md', 'Still here.')
  const timed = { agent: 'Fern', prompt: 'Water the plants', cron: '@daily' }
  const prompt = await call('schedules.create', { ...timed, name: 'Prompt' })
  await call('schedules.create', { ...timed, name: 'Reminder', kind: 'reminder' })

  expect(await set({ archived: true, cadences: true })).toMatchObject({ cadences: false })
  const chat = await talk(house, 'Fern')
  expect(await chat.say('Hello')).toMatchObject({
    state: 'failed',
    error: { message: expect.stringContaining('Fern is archived') },
  })
  await outcome(call('schedules.run', { id: prompt.id, wait: true }))
  await outcome(call('cadences.run', { agent: 'Fern', cadence: 'reflection', wait: true }))
  expect(model.requests).toEqual([])
  expect((await call('schedules.list')).schedules).toMatchObject([
    { name: 'Reminder', state: 'on' },
    { name: 'Prompt', state: 'paused' },
  ])
  expect((await house.read('kept.md')).text).toContain('Still here.')

  expect(await set({ archived: false })).toMatchObject({ cadences: true })
  expect(await chat.say('Hello again')).toMatchObject({ state: 'done' })
})
