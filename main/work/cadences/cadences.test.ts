import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { startSensing } from '../../../e2e/support/sensing.ts'

const cadenceOf = ({ body }) => /This is your (\w+)/.exec(JSON.stringify(body.messages))?.[1]
const vault = (input) => ({ calls: [{ name: 'soul_vault', input }] })
const never = () => new Promise(() => {})

/** Each cadence's requests take their answers from its own list, and then say that nothing was needed. */
async function startCadences(readings = {}, options = {}) {
  const household = await startSensing(readings, options)
  const { model, machine, runtime, call, set } = household
  const scripts = { subconscious: [], reflection: [], archivist: [], undefined: [] }
  model.always((request) => {
    const step = scripts[cadenceOf(request)].shift() ?? 'Nothing more.'
    return typeof step === 'function' ? step(request) : step
  })
  await set({ cadences: true })

  return {
    ...household,
    scripts,
    replies: scripts.undefined,
    talk: await household.talkTo(),
    asked: (cadence) => model.requests.filter((request) => cadenceOf(request) === cadence),
    feed: async () => (await call('cadences.feed', { agent: 'Fern', limit: 100 })).passes,
    run: (cadence) => call('cadences.run', { agent: 'Fern', cadence, wait: true }),
    async settle() {
      for (let ticks = 0; ticks < 4; ticks++) {
        await machine.pass(1000)
        await runtime().idle()
        await runtime().idle()
      }
    },
  }
}

test('they start on only where the model is known to be free, and their likely cost is shown', async () => {
  const { call, addModel } = await startSensing()
  const statusWith = async (name, settings) => {
    await call('agents.create', { name, providerId: (await addModel(name, settings)).id })
    return call('cadences.status', { agent: name })
  }
  expect(await statusWith('Unknown', {})).toMatchObject({ isOn: false, likely: { cost: null } })
  expect(await statusWith('Local', { preset: 'vllm' })).toMatchObject({ isOn: true, isFree: true })
  const paid = await statusWith('Paid', { price: { input: 1, output: 1 } })
  expect(paid).toMatchObject({ isOn: false, likely: { cost: paid.likely.tokens / 1e6 } })

  const { providerId } = (await call('agents.list')).agents.at(-1)
  expect(await call('agents.update', { agent: 'Local', providerId })).toMatchObject({
    cadences: false,
  })
})

test('the subconscious saves after the reply, under its own name, with a diff that can be undone', async () => {
  const { talk, scripts, asked, settle, feed, call, git, model } = await startCadences()
  scripts.subconscious.push(
    vault({
      action: 'append',
      note: 'cadences/subconscious/commitments.md',
      text: 'Call the vet.',
    }),
    { calls: [{ name: 'surface', input: { text: 'The vet was never called.' } }] },
    { calls: [{ name: 'surface', input: { text: 'And another thing.' } }] },
  )
  await talk.say('Biscuit needs the vet.')
  expect(asked('subconscious')).toEqual([])
  await settle()

  expect(asked('subconscious')[0].body.tools.map((tool) => tool.function.name)).toEqual([
    'soul_vault',
    'surface',
  ])
  expect(JSON.stringify(asked('subconscious')[0].body)).toMatch(
    /You are Fern.*Ada: Biscuit needs the vet/,
  )
  expect(git('log', '-1', '--format=%an')).toBe('Fern (subconscious)')
  expect((await call('vaults.audit', { vault: 'fern' })).problems).toEqual([])
  const [pass, ...others] = await feed()
  expect([pass, others]).toMatchObject([
    {
      state: 'changed',
      surfaced: 'The vet was never called.',
      troubles: [expect.stringContaining('already')],
    },
    [],
  ])
  expect(pass.changes[0].change).toMatchObject({
    previousRevision: null,
    diff: expect.stringContaining('+Call the vet.'),
  })

  expect((await call('conversations.list')).conversations).toHaveLength(1)
  await talk.say('Anything else?')
  expect(model.requests.at(-1).system).toContain('The vet was never called.')
  await talk.say('And now?')
  expect(model.requests.at(-1).system).not.toContain('The vet was never called.')
})

test('a pass gives way to a reply, and is done afterwards for both exchanges', async () => {
  const { talk, scripts, model, machine, settle, asked, feed } = await startCadences()
  scripts.subconscious.push(never)
  await talk.say('First.')
  await machine.pass(1000)
  const held = await model.received(2)

  expect(await talk.say('Second.')).toMatchObject({ state: 'done' })
  await held.closed
  await settle()
  expect(JSON.stringify(asked('subconscious').at(-1).body)).toMatch(/Ada: First.*Ada: Second/)
  expect(await feed()).toMatchObject([{ state: 'quiet' }])
})

test('what is owed outlasts a restart, and waits on a low battery', async () => {
  const { talk, scripts, model, machine, restart, runtime, settle, feed, call } =
    await startCadences({ battery: { charge: 0.9, charging: 0 } })
  scripts.subconscious.push(never)
  await talk.say('Hello.')
  await machine.pass(1000)
  await model.received(2)

  machine.readings.battery.charge = 0.1
  await restart()
  await call('senses.read')
  runtime().startUpkeep()
  await settle()
  expect(await call('cadences.status', { agent: 'Fern' })).toMatchObject({
    due: ['subconscious'],
    waits: expect.stringContaining('battery'),
  })

  machine.readings.battery.charging = 1
  await machine.pass(10_000)
  await settle()
  expect(await feed()).toMatchObject([{ state: 'quiet' }])
})

test('reflection comes every 25 turns, and 5 after it has failed, which never looks quiet', async () => {
  const { talk, scripts, settle, asked, feed } = await startCadences()
  async function after(turns) {
    for (let turn = 0; turn < turns; turn++) await talk.say(`Line ${turn}.`)
    await settle()
    return asked('reflection').length
  }
  scripts.reflection.push({ status: 400 })
  expect([await after(24), await after(1)]).toEqual([0, 1])
  expect((await feed())[0]).toMatchObject({
    cadence: 'reflection',
    state: 'failed',
    failure: { code: 'provider_rejected' },
  })
  expect([await after(4), await after(1)]).toEqual([1, 2])
})

test('the archivist writes a dated synthesis of news only, and never touches the journal', async () => {
  const { write, read, run, scripts, asked } = await startCadences()
  await expect(run('archivist')).rejects.toThrow('no news')
  const { revision } = await write('journal/2029-12-30.md', 'Planted garlic.')
  expect(await run('archivist')).toMatchObject({
    state: 'failed',
    failure: { message: 'It wrote no synthesis.' },
  })

  const entry = { note: 'journal/2029-12-30.md', expected_revision: revision }
  scripts.archivist.push(
    vault({ action: 'delete', ...entry }),
    vault({ action: 'write', ...entry, text: 'Gone.' }),
    vault({ action: 'append', note: 'cadences/archivist/2030-01-01.md', text: 'A garden began.' }),
  )
  expect(await run('archivist')).toMatchObject({
    state: 'changed',
    troubles: [expect.any(String), expect.any(String)],
  })
  expect((await read('journal/2029-12-30.md')).revision).toBe(revision)

  await expect(run('archivist')).rejects.toThrow('no news')
  await write('journal/2029-12-31.md', 'Frost.')
  await run('archivist')
  expect(JSON.stringify(asked('archivist').at(-1).body.messages.slice(1))).not.toContain('garlic')
})

test('a pass meets the gate, the caps and locality, and has no shell and no other vault', async () => {
  const { talk, call, run, scripts, inbox, asked, set, addModel } = await startCadences()
  await talk.say('Hello.')
  scripts.reflection.push(
    { calls: [{ name: 'Bash', input: { command: 'true' } }] },
    vault({ action: 'append', note: 'soul://shared/a.md', text: 'Tea.' }),
    vault({ action: 'append', note: 'Fern.md', text: 'Tea.' }),
    vault({ action: 'append', note: 'cadences/archivist/a.md', text: 'Tea.' }),
  )
  expect(await run('reflection')).toMatchObject({
    state: 'failed',
    changes: [],
    troubles: { length: 4 },
  })

  await call('invariants.add', {
    agent: 'Fern',
    text: 'No marzipan.',
    rule: { on: 'text', words: ['marzipan'], appliesTo: ['note'] },
  })
  scripts.reflection.push(vault({ action: 'append', note: 'food.md', text: 'Buy marzipan.' }))
  expect(await run('reflection')).toMatchObject({ state: 'waiting', changes: [] })
  expect(await inbox()).toMatchObject([{ kind: 'escalation' }])

  const requests = asked('reflection').length
  await call('budgets.set', { agent: 'Fern', dailyTokens: 1 })
  expect((await run('reflection')).failure.code).toBe('budget_exceeded')
  const hosted = await addModel('Hosted', { baseUrl: 'https://models.example/v1' })
  await set({ localOnly: true, backgroundProviderId: hosted.id })
  expect((await run('reflection')).failure.code).toBe('local_only')
  expect(asked('reflection')).toHaveLength(requests)
})

test('in a long turn the subconscious looks in after ten rounds, and may halt it', async () => {
  const { talk, scripts, replies } = await startCadences()
  replies.push(...Array(10).fill(vault({ action: 'list' })), never)
  scripts.subconscious.push({
    calls: [{ name: 'surface', input: { text: 'It goes in circles.', halt: true } }],
  })

  expect(await talk.say('Find it.')).toMatchObject({ state: 'stopped' })
  await expect
    .poll(talk.remarks)
    .toMatchObject([{ text: 'The subconscious halted this turn: It goes in circles.' }])
})

test('a pass is not shown what was recalled, recovers from an overflow, and keeps no snapshot', async () => {
  const { talk, write, replies, scripts, run, asked, call } = await startCadences()
  await write('pets.md', 'Biscuit eats salmon.')
  replies.push(vault({ action: 'read', note: 'pets.md' }))
  await talk.say(`What does Biscuit eat? ${'Really. '.repeat(2000)}`)
  scripts.reflection.push({ status: 400, body: { error: { message: 'The prompt is too long.' } } })

  expect(await run('reflection')).toMatchObject({ state: 'quiet' })
  const [first, second] = asked('reflection').map(({ body }) =>
    JSON.stringify(body.messages.slice(1)),
  )
  expect(first).toMatch(/Read pets.md: ok.*drawn from memory/)
  expect(first).not.toContain('salmon')
  expect(second.length).toBeLessThan(first.length)

  await call('conversations.delete', { id: talk.id })
  const { data } = await call('people.export', {})
  expect(String(gunzipSync(Buffer.from(data, 'base64')))).not.toContain('Really.')
})
