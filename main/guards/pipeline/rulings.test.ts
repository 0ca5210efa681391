import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { withAgent } from '../../../e2e/support/agent-at-work.ts'
import { placesHolding } from '../../../e2e/support/canaries.ts'
import { openStore } from '../../base/store/index.ts'

async function withRules(settings = { approvals: 'workspace' }) {
  const household = await withAgent(settings)
  const { call, model } = household
  const forbid = async (word, more = {}) => {
    const rule = { on: 'text', words: [word], ...more }
    return (await call('invariants.add', { agent: 'Fern', text: `No ${word}.`, rule })).id
  }
  const told = () =>
    model.requests.flatMap(({ body }) => body.messages).findLast(({ role }) => role === 'tool')
      .content
  return { ...household, forbid, told }
}

const writing = (content) => ({ file_path: 'a.txt', content })

test('a warning runs, a repair mends the new lines alone, and the rest refuse', async () => {
  const { use, forbid, told, file, conversation, talkTo, write, read, as, model } =
    await withRules()
  await forbid('fudge', { response: 'warn' })
  await forbid('colour', { replacement: 'color' })
  await forbid('sweets', { replacement: 'toffee' })
  await forbid('toffee', { response: 'reground' })
  await forbid('poison', { response: 'abandon' })

  expect(await use('Write', writing('fudge'))).toMatchObject({ ruling: { verdict: 'warn' } })
  expect([readFileSync(file, 'utf8'), told()]).toEqual([
    'fudge',
    expect.stringContaining('No fudge'),
  ])

  writeFileSync(file, 'An old colour.\n')
  const mended = await use('Write', writing('An old colour.\nColour, not colourful.\n'))
  expect(mended).toMatchObject({ status: 'ok', ruling: { verdict: 'repair' } })
  expect(readFileSync(file, 'utf8')).toBe('An old colour.\nColor, not colourful.\n')
  expect(told()).toContain('changed "Colour" to "Color"')
  expect(JSON.stringify(await conversation.messages())).toContain('Colour, not colourful.')

  // The mended words pass the gate again.
  for (const [word, verdict] of [
    ['sweets', 'reground'],
    ['poison', 'abandon'],
  ]) {
    const refused = await use('Write', writing(word), await talkTo())
    expect(refused).toMatchObject({ status: 'refused', ruling: { verdict } })
  }
  expect(readFileSync(file, 'utf8')).toContain('An old colour.')

  // What a model writes as it condenses a note is judged too.
  const { revision } = await write('long.md', 'Some words that say very little about paint.')
  model.script('A colour.')
  const id = 'soul://fern/long.md'
  const { warnings } = await as('Fern')('notes.compact', { id, expectedRevision: revision })
  expect([(await read('long.md')).text, warnings.at(-1)]).toEqual([
    expect.stringContaining('A color.'),
    expect.stringContaining('No colour.'),
  ])
})

test('an escalation is one card that no grant skips, and it outlasts a restart', async () => {
  const household = await withRules({ approvals: 'ask' })
  const { use, answer, grant, forbid, told, file, restart, inbox, call, conversation } = household
  await forbid('fudge', { response: 'escalate' })

  const card = await use('Write', writing('fudge\n'))
  expect(await inbox()).toMatchObject([
    { kind: 'escalation', grants: [], diff: expect.stringContaining('+fudge') },
  ])
  expect(await answer(card, 'deny', 'Not today')).toMatchObject({ error: { code: 'denied' } })
  expect(told()).toMatch(/No fudge.*Not today/)
  expect(existsSync(file)).toBe(false)

  await grant(await use('Write', writing('tea\n')), 'always')
  const again = await use('Write', writing('fudge and cake\n'))
  await forbid('cake', { response: 'escalate' })
  await call('inbox.answer', { id: again.id, answer: 'allow' })
  const [renewed] = await inbox()
  expect(renewed.ruling.findings).toHaveLength(2)

  await restart()
  const drift = async () => (await call('gate.drift', { conversationId: conversation.id })).drift
  const before = await drift()
  expect(await answer(renewed, 'allow')).toMatchObject({ status: 'ok' })
  expect(readFileSync(file, 'utf8')).toBe('fudge and cake\n')
  expect(await drift()).toBeLessThan(before)
})

test("only an adult lets a child's action through, and a gate that fails refuses", async () => {
  const { call, addPerson, inbox, as, restart, home, read } = await withRules()
  const rule = { on: 'text', words: ['fudge'] }
  await call('invariants.add', { scope: { kind: 'household' }, text: 'No fudge.', rule })
  const kim = await addPerson('Kim', 'child')
  const { vault } = await kim.call('agents.create', { name: 'Pip' })
  const id = `soul://${vault}/food.md`

  await expect(kim.as('Pip')('notes.append', { id, text: 'fudge' })).rejects.toThrow('waits')
  const [item] = await inbox()
  const yes = { id: item.id, answer: 'allow' }
  await expect(kim.call('inbox.answer', yes)).rejects.toMatchObject({ code: 'forbidden' })
  await call('inbox.answer', yes)
  expect((await kim.call('notes.read', { id })).text).toContain('fudge')

  await restart(() => {
    const store = openStore(home)
    store.run(`CREATE TRIGGER broken BEFORE INSERT ON audit_entries
               BEGIN SELECT raise(ABORT, 'broken'); END`)
    store.close()
  })
  await expect(
    as('Fern')('notes.append', { id: 'soul://fern/a.md', text: 'tea' }),
  ).rejects.toThrow()
  await expect(read('a.md')).rejects.toMatchObject({ code: 'not_found' })
})

test('a hook and a step cannot wait, so a yes is good for one more try', async () => {
  const { as, call, forbid, inbox, fern, model, restart, folder, use, answer } = await withRules()
  const canary = 'zqxjcanaryrule'
  const rule = { on: 'text', words: ['fudge'] }
  const { id } = await call('invariants.add', { agent: 'Fern', text: `Keep ${canary} away.`, rule })
  await forbid('colour', { replacement: 'color' })
  await forbid('toffee')
  const allow = async () => call('inbox.answer', { id: (await inbox())[0].id, answer: 'allow' })
  const hook = (command, description) => {
    const event = { cwd: fern.workspace, tool_name: 'Bash', tool_input: { command, description } }
    return as('Fern')('hooks.check', { client: 'claude-code', event, walled: true })
  }

  for (const words of ['First', 'Second'])
    await expect(hook('echo fudge', words)).rejects.toThrow(canary)
  expect(await inbox()).toMatchObject([{ via: 'Claude Code', text: 'echo fudge' }])
  await allow()
  await restart()
  await expect(hook('echo fudge; ls')).rejects.toMatchObject({ code: 'held_back' })
  await hook('echo fudge', 'Third')
  await expect(hook('echo fudge')).rejects.toMatchObject({ code: 'held_back' })
  const { actions } = await call('actions.list', { agent: 'Fern', limit: 2 })
  expect(actions).toMatchObject([{ state: 'refused' }, { state: 'ok', ruling: { findings: [{}] } }])
  for (const { id } of await inbox()) await call('inbox.answer', { id, answer: 'deny' })

  const yaml = 'name: ask\nsteps: [{ id: ask, type: llm, config: { prompt: Name a thing. } }]'
  await call('workflows.publish', { yaml })
  const run = (reply, caller = as('Fern')) => {
    model.script(reply)
    return caller('workflows.run', { name: 'ask', wait: true })
  }
  const { runId, output } = await run('A colour.')
  expect(output).toEqual({ text: 'A color.' })
  expect((await call('runs.log', { runId })).events).toContainEqual(
    expect.objectContaining({ ruling: expect.objectContaining({ verdict: 'repair' }) }),
  )
  expect((await run('Toffee.', call)).state).toBe('done')
  expect((await run('Toffee.')).error.code).toBe('held_back')
  await allow()
  expect((await run('More toffee.')).state).toBe('done')
  expect((await run('More toffee.')).state).toBe('failed')

  // Erasing the rule takes its words out of every ruling.
  await answer(await use('Write', writing('fudge')), 'deny')
  await use('Write', writing('fudge'))
  const note = (await call('governed.list', {})).entries.find((entry) => entry.id === id).note
  const { confirmation } = await call('forgetting.preview', { id: note })
  await call('forgetting.erase', { id: note, confirmation })
  expect(placesHolding(folder, canary)).toEqual([])
})
