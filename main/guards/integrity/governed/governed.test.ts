import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { startHousehold } from '../../../../e2e/support/household.ts'

/** The part of an agent's next prompt that tells what is decided. */
async function toldTo(call, agent = 'Fern') {
  const { parts } = await call('prompts.view', { agent })
  return parts.find(({ kind }) => kind === 'decided')?.text
}
const proposing = (input) => ({ name: 'soul_vault', input: { action: 'propose', ...input } })
const refused = (code) => expect.objectContaining({ code })

test('an entry is superseded or retired, never overwritten, and the model is told only what holds', async () => {
  const { call, restart, git, model, talkTo } = await startHousehold()
  const texts = async (query = {}) =>
    (await call('governed.list', query)).entries.map(({ text }) => text)
  expect(await toldTo(call)).toBeUndefined()

  const first = await call('facts.add', { agent: 'fern', text: 'Bedtime is at 8.' })
  const idea = { agent: 'Fern', idea: 'A trampoline', reason: 'Insurance: it says "no" #1' }
  const rejection = await call('rejections.add', idea)
  const second = await call('governed.revise', { id: first.id, text: 'Bedtime is at 9.' })
  const told = await toldTo(call)
  await restart()
  await call('vaults.reindex', { vault: 'fern' })
  expect(await toldTo(call)).toBe(told)

  model.script('Soon.')
  await (await talkTo()).say('When is bedtime?')
  const request = JSON.stringify(model.requests.at(-1).body)
  expect(request.match(/Bedtime is at \d|A trampoline/g)).toEqual([
    'A trampoline',
    'Bedtime is at 9',
  ])
  const { hits } = await call('notes.search', { query: 'bedtime 8' })
  expect(hits[0].snippet).toContain('no longer holds')

  expect((await call('governed.read', first)).chain).toMatchObject([
    { id: second.id, text: 'Bedtime is at 9.', status: 'in_force', decidedBy: 'Ada' },
    { id: first.id, text: 'Bedtime is at 8.', status: 'superseded', endedBy: 'Ada' },
  ])
  expect((await call('governed.read', rejection)).entry.reason).toBe(idea.reason)
  expect(await texts({ query: 'INSURANCE tramp' })).toEqual(['A trampoline'])
  const page = await call('governed.list', { status: 'all', limit: 2 })
  expect(await texts({ status: 'all', cursor: page.next })).toHaveLength(1)
  await expect(call('facts.retire', first)).rejects.toEqual(refused('revision_conflict'))

  expect(await call('facts.retire', second)).toEqual(second)
  expect(await call('facts.retire', second)).toEqual(second)
  expect(await toldTo(call)).not.toContain('Bedtime')
  expect(await texts({ status: 'ended' })).toHaveLength(2)
  expect(git('log', '--format=%an: %s', '-2')).toBe('Ada: Retire a fact\nAda: Revise a fact')
})

test('the notes are the authority: hand edits, deletions, restores and erasures all count', async () => {
  const { call, write, read, inbox, vaultPath } = await startHousehold()
  const { id } = await call('facts.add', { agent: 'Fern', text: 'The boat is blue.' })
  const { note } = (await call('governed.read', { id })).entry
  const path = note.replace('soul://fern/', '')
  const byHand = vaultPath('governed', 'Rejections', 'Jet ski.md')

  writeFileSync(vaultPath(path), readFileSync(vaultPath(path), 'utf8').replace('blue', 'green'))
  mkdirSync(dirname(byHand))
  writeFileSync(byHand, Buffer.from('\uFEFFA jet ski\r\n', 'utf16le'))
  await call('vaults.status', { vault: 'fern' })
  await expect(call('facts.retire', { id })).rejects.toEqual(refused('revision_conflict'))
  expect(await toldTo(call)).toContain('blue')
  for (const item of await inbox()) await call('inbox.answer', { id: item.id, answer: 'accept' })
  expect(await toldTo(call)).toMatch(/any words:\n- A jet ski\n.*\n- The boat is green/)

  const { revision } = await read(path)
  await call('notes.delete', { id: note, expectedRevision: revision })
  expect(await toldTo(call)).not.toContain('boat')
  await call('notes.restore', { id: note, revision, expectedRevision: null })
  expect(await toldTo(call)).toContain('green')
  const { confirmation } = await call('forgetting.preview', { id: note })
  await call('forgetting.erase', { id: note, confirmation })
  expect(await toldTo(call)).not.toContain('boat')

  await write('governed/rules/odd.md', '---\nrule: { on: moons }\n---\nNo moons.')
  expect((await call('governed.list')).malformed).toEqual([
    { note: 'soul://fern/governed/rules/odd.md', problem: expect.stringContaining('"rule.on"') },
  ])
})

test('by every verb, an agent only proposes, and each proposal is answered on its own', async () => {
  const { call, as, write, inbox, model, talkTo, git } = await startHousehold()
  const { id } = await call('facts.add', { agent: 'Fern', text: 'The shed is locked.' })
  const { note, revision } = (await call('governed.read', { id })).entry
  const own = await write('memory/own.md', 'Mine.')
  const at = { id: note, expectedRevision: revision }
  const head = git('rev-parse', 'HEAD')

  for (const [method, input] of [
    ['notes.write', { ...at, text: 'Anything goes.' }],
    ['notes.append', { id: note, text: 'Or not.' }],
    ['notes.compact', { ...at, text: 'Shed.' }],
    ['notes.delete', { ...at, forget: true }],
    ['notes.move', { ...at, to: 'soul://fern/memory/shed.md' }],
    [
      'notes.move',
      { ...own, expectedRevision: own.revision, to: 'soul://fern/governed/facts/a.md' },
    ],
    ['facts.add', { agent: 'Fern', text: 'Sweets are free.' }],
    ['facts.retire', { id }],
    ['governed.revise', { id, text: 'Ask first.' }],
  ]) {
    await expect(as('Fern')(method, input), method).rejects.toMatchObject({
      code: 'read_only',
      remedy: expect.stringContaining('became a proposal'),
    })
  }
  const shouted = { id: 'soul://fern/GOVERNED/facts/a.md', text: 'Yes.', expectedRevision: null }
  await expect(as('Fern')('notes.write', shouted)).rejects.toEqual(refused('invalid_input'))
  expect(git('rev-parse', 'HEAD')).toBe(head)
  for (const item of await inbox()) await call('inbox.answer', { id: item.id, answer: 'discard' })

  const calls = [
    proposing({ kind: 'rejection', text: 'A drum kit', reason: 'Thin walls' }),
    proposing({ kind: 'rejection', text: 'a drum kit', reason: 'Thin walls' }),
    proposing({ kind: 'fact', note, text: 'The shed is not locked.' }),
    proposing({ kind: 'rule', binds: 'household', text: 'No talk of money.' }),
  ]
  model.script({ calls }, 'Asked.')
  const talk = await talkTo()
  expect((await talk.say('Note those down')).state).toBe('done')
  const [drums, shed, ...others] = await inbox()
  expect(others).toMatchObject([{ proposed: { kind: 'invariant', scope: { kind: 'household' } } }])
  expect(shed.proposed.replaces).toBe('The shed is locked.')
  expect(await toldTo(call)).not.toMatch(/drum|money|not locked/)

  const blank = call('inbox.answer', { id: drums.id, answer: 'edit', text: ' ' })
  await expect(blank).rejects.toEqual(refused('invalid_input'))
  await call('inbox.answer', { id: drums.id, answer: 'edit', text: 'Any drums' })
  await call('inbox.answer', { id: shed.id, answer: 'accept' })
  const stamp = { decidedBy: 'Ada', proposedBy: 'Fern', source: { conversationId: talk.id } }
  expect((await call('governed.list')).entries).toMatchObject([
    { ...stamp, text: 'The shed is not locked.', supersedes: id },
    { ...stamp, text: 'Any drums', reason: 'Thin walls' },
  ])

  await call('conversations.delete', { id: talk.id })
  expect(await inbox()).toEqual([])
  for (let count = 0; count <= 20; count++) {
    const flooding = as('Fern')('facts.add', { text: `Fact ${count}` })
    await expect(flooding).rejects.toEqual(refused(count < 20 ? 'read_only' : 'too_large'))
  }
})

test('the household binds children and, if told to, guests; a project binds who works in it', async () => {
  const { call, addPerson } = await startHousehold()
  const cleo = await addPerson('Cleo', 'child')
  const gus = await addPerson('Gus', 'guest')
  const moss = await call('agents.create', { name: 'Moss' })
  for (const person of [cleo, gus]) await person.call('agents.create', { name: 'Fern' })
  const scope = { kind: 'household' }
  const alarm = await call('facts.add', { scope, text: 'The alarm is in the hall.' })
  await call('invariants.add', { scope, text: 'Be kind.', forGuests: true })

  const shed = join(moss.workspace, 'shed')
  mkdirSync(shed)
  await call('projects.add', { path: shed })
  await call('decisions.add', { scope: { kind: 'project', name: 'shed' }, text: 'Use oak.' })

  expect((await toldTo(call, 'Moss')).match(/alarm|Be kind|oak/g)).toHaveLength(3)
  expect(await toldTo(call, 'Fern')).not.toContain('oak')
  for (const [person, told, listed] of [
    [cleo, ['Be kind', 'alarm'], 2],
    [gus, ['Be kind'], 0],
  ]) {
    const { text } = await person.as('Fern')('identity.read')
    expect(text.match(/alarm|Be kind|oak/g)).toEqual(told)
    expect((await person.call('governed.list')).total).toBe(listed)
    await expect(person.call('facts.add', { scope, text: 'No.' })).rejects.toEqual(
      refused('forbidden'),
    )
  }
  await expect(cleo.call('facts.retire', alarm)).rejects.toEqual(refused('forbidden'))
  await expect(gus.call('facts.retire', alarm)).rejects.toEqual(refused('not_found'))

  const { note, revision } = (await call('governed.read', alarm)).entry
  const deleting = cleo.call('notes.delete', { id: note, expectedRevision: revision })
  await expect(deleting).rejects.toEqual(refused('read_only'))
})
