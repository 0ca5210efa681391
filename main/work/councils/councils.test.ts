import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'
import { positionsIn } from './positions.ts'

const members = [{ agent: 'Fern' }, { agent: 'Moss' }, { model: 'Bare' }]
const briefOf = ({ body }) => JSON.stringify(body.messages.at(-1))
const statesOf = ({ rounds }) =>
  rounds.at(-1).contributions.map(({ stage, member, state }) => `${member} ${stage} ${state}`)
const never = new Promise(() => {})

/** Each says its name, so that a test sees whose words went where. */
const speaking =
  (name, dissent = 'none', more = {}) =>
  (request) => {
    const brief = briefOf(request)
    if (brief.includes('Write one synthesis')) return { text: `All agree, says ${name}.`, ...more }
    if (brief.includes('Criticise')) return { text: `Hm.\nDissent: ${dissent}`, ...more }
    return { text: `View of ${name}.\nVerdict: revise`, ...more }
  }

async function withThree(provider = {}) {
  const household = await startHousehold({ provider })
  const { call, model, addModel } = household
  const [theirs, bare] = [await addModel('Other', provider), await addModel('Bare', provider)]
  await call('agents.create', { name: 'Moss', providerId: theirs.id })
  model.always(speaking('Fern'))
  theirs.always(speaking('Moss', 'It is too dear.'))
  bare.always(speaking('Bare'))
  const ask = (more = {}) =>
    call('councils.ask', { question: 'Tea?', members, wait: true, ...more })
  const review = (subject, more = {}) =>
    call('councils.review', { subject, members, allowUnpriced: true, wait: true, ...more })
  return { ...household, theirs, bare, ask, review }
}

test('members answer alone and as themselves, then criticise, and the dissent outlives the synthesis', async () => {
  const { ask, model, theirs, bare, call } = await withThree()
  const council = await ask()

  expect(council).toMatchObject({ state: 'done', cost: null })
  expect(model.requests[0].system).toContain('soul://fern/Fern.md')
  expect(theirs.requests[0].system).toContain('soul://moss/Moss.md')
  expect(theirs.requests[0].system + bare.requests[0].system).not.toContain('soul://fern')
  for (const { requests } of [model, theirs, bare]) {
    expect(briefOf(requests[0])).not.toContain('View of')
    expect(briefOf(requests[1]).match(/View of/g)).toHaveLength(3)
    expect(requests[0].body.tools).toBeUndefined()
  }
  expect(briefOf(model.requests[2])).toContain('It is too dear.')

  const [{ contributions, positions }] = council.rounds
  expect(contributions.at(-1)).toMatchObject({ stage: 'synthesis', text: 'All agree, says Fern.' })
  expect(positions.map(({ stance, dissent }) => dissent ?? stance)).toEqual([
    'agrees',
    'It is too dear.',
    'agrees',
  ])
  expect((await call('conversations.list')).conversations).toEqual([])
})

test('another round starts from the answer that was picked', async () => {
  const { ask, bare, call } = await withThree()
  const { id, rounds } = await ask()
  const [, ofMoss, , criticism] = rounds[0].contributions

  await expect(call('councils.pick', { id, contribution: criticism.id })).rejects.toThrow(
    'Only a finished',
  )
  await call('councils.pick', { id, contribution: ofMoss.id })
  const next = await call('councils.again', { id, followUp: 'And cake?', wait: true })

  expect(next.rounds).toMatchObject([
    { picked: ofMoss.id },
    { state: 'done', followUp: 'And cake?' },
  ])
  expect(briefOf(bare.requests[2])).toMatch(/Tea\?.*View of Moss.*And cake\?/)
  expect(briefOf(bare.requests[2])).not.toContain('View of Fern')
})

test('a member that fails is shown as failed, and another writes the synthesis', async () => {
  const { ask, model, theirs, bare } = await withThree()
  theirs.script({ status: 400 })
  model.script(speaking('Fern'), speaking('Fern'), { status: 400 })
  const council = await ask()

  expect(statesOf(council)).toEqual([
    ...['Fern answer done', 'Moss answer failed', 'Bare answer done'],
    ...['Fern criticism done', 'Moss criticism skipped', 'Bare criticism done'],
    ...['Fern synthesis failed', 'Bare synthesis done'],
  ])
  expect(council.rounds[0].positions[1].stance).toBe('unknown')
  expect(briefOf(bare.requests[2])).toContain('gave no answer')

  for (const server of [theirs, bare]) server.script({ status: 400 })
  expect((await ask()).rounds).toMatchObject([
    { state: 'failed', error: { message: expect.stringContaining('Only Fern') } },
  ])
})

test("a local-only agent's words and notes reach no hosted model", async () => {
  const { ask, review, set, write, addModel, call } = await withThree()
  const hosted = await addModel('Cloud', { model: 'big:cloud' })
  hosted.always(speaking('Cloud'))
  const mixed = [{ agent: 'Fern' }, { agent: 'Moss' }, { model: 'Cloud' }]
  const { id } = await ask({ members: mixed })
  const asked = hosted.requests.length

  await set({ localOnly: true })
  await write('plan.md', 'Plant quince.')
  const refused = { code: 'local_only', message: expect.stringContaining('"Cloud"') }
  await expect(ask({ members: mixed })).rejects.toMatchObject(refused)
  const note = { kind: 'note', id: 'soul://fern/plan.md' }
  await expect(review(note, { members: mixed.slice(1) })).rejects.toMatchObject(refused)

  await call('councils.again', { id, wait: true })
  await set({ localOnly: false })
  const later = await call('councils.again', { id, wait: true })
  expect(later.rounds[2].contributions[2]).toMatchObject({ state: 'failed', error: refused })
  expect(hosted.requests).toHaveLength(asked)
})

test('the cap is checked before each request, over all rounds', async () => {
  // Each reply costs ten cents, and is expected to.
  const { review, call, model, theirs, bare } = await withThree({
    price: { input: 0, output: 100 },
  })
  const servers = [model, theirs, bare]
  for (const server of servers)
    server.always(speaking('One', 'none', { usage: { input: 5000, output: 1000 } }))
  const requests = () => servers.flatMap((server) => server.requests).length

  const council = await review({ kind: 'text', text: 'Plant quince.' }, { cap: 0.25 })
  expect([requests(), council.cost]).toEqual([2, 0.2])
  expect(council.rounds[0]).toMatchObject({ state: 'failed', error: { code: 'budget_exceeded' } })
  expect(council.rounds[0].contributions[2].error.message).toContain(
    '$0.05 is left of the cap of $0.25',
  )

  await call('councils.again', { id: council.id, wait: true })
  expect(requests()).toBe(2)
  const raised = await call('councils.again', { id: council.id, cap: 1, wait: true })
  expect([raised.state, requests()]).toEqual(['done', 9])
})

test('under a cap, a model with no known price sits only if that is allowed', async () => {
  const { review, model, call } = await withThree()
  const plan = { kind: 'text', text: 'Plant quince.' }

  for (const chosen of [members, undefined])
    await expect(review(plan, { members: chosen, allowUnpriced: false })).rejects.toThrow(
      '"Scripted" is unknown',
    )
  expect([model.requests, (await call('councils.list')).councils]).toEqual([[], []])
  expect(await review(plan, { members: undefined })).toMatchObject({
    state: 'done',
    cost: null,
    cap: 0.5,
  })
})

test('a review of a proposal advises, and leaves the item open', async () => {
  const { review, as, inbox, bare, call } = await withThree()
  const proposing = as('Fern')('facts.add', { agent: 'Fern', text: 'Tea is at four.' })
  await expect(proposing).rejects.toThrow('Only people')
  const [item] = await inbox()
  const { id, rounds } = await review({ kind: 'inbox', id: item.id })

  expect(briefOf(bare.requests[0])).toContain('Tea is at four.')
  expect(rounds[0].positions.map(({ advice }) => advice)).toEqual(['revise', 'revise', 'revise'])
  expect(await inbox()).toEqual([item])
  expect((await call('councils.list', { about: item.id })).councils).toMatchObject([{ id }])

  await call('inbox.answer', { id: item.id, answer: 'discard' })
  await expect(call('councils.again', { id })).rejects.toMatchObject({ code: 'already_answered' })
})

test('words that the gate holds back reach no other member, and nothing waits', async () => {
  const { ask, call, model, bare, inbox } = await withThree()
  const rule = { on: 'text', words: ['marzipan'], appliesTo: ['reply'] }
  await call('invariants.add', { agent: 'Fern', text: 'No sweets.', rule })
  model.always('Have marzipan.')
  const council = await ask()

  expect(council.rounds[0].contributions[0]).toMatchObject({
    state: 'failed',
    error: { code: 'held_back' },
  })
  expect(JSON.stringify(bare.requests.map(briefOf))).not.toContain('marzipan')
  expect([council.state, await inbox()]).toEqual(['done', []])
})

test('a cancel, a stop and a crash each keep what was finished, and say what happened', async () => {
  const { ask, call, theirs, restart, home, folder } = await withThree()
  theirs.always({ text: 'Let me', hold: never })
  const halfDone = ['Fern answer done', 'Moss answer running', 'Bare answer done']
  const { id } = await ask({ wait: false })
  const read = () => call('councils.read', { id })
  const untilHalfDone = () =>
    expect.poll(async () => statesOf(await read()).slice(0, 3)).toEqual(halfDone)

  async function expectEnded(state) {
    const council = await read()
    expect([council.state, ...statesOf(council).slice(0, 4)]).toEqual([
      state,
      ...['Fern answer done', 'Moss answer stopped', 'Bare answer done', 'Fern criticism skipped'],
    ])
  }

  await untilHalfDone()
  await expect(call('councils.again', { id })).rejects.toMatchObject({ code: 'busy' })
  await call('councils.cancel', { id })
  await theirs.requests[0].closed
  await expectEnded('cancelled')

  await call('councils.again', { id })
  await untilHalfDone()
  const live = new DatabaseSync(home.database)
  live.prepare('VACUUM INTO ?').run(join(folder, 'crashed.db'))
  live.close()
  await restart()
  await expectEnded('interrupted')

  await restart(() => writeFileSync(home.database, readFileSync(join(folder, 'crashed.db'))))
  await expectEnded('interrupted')
  const mended = new DatabaseSync(home.database)
  expect(mended.prepare('SELECT * FROM conversations').all()).toEqual([])
  mended.close()
})

test('erasing a note takes its review, and its words out of other councils', async () => {
  const { ask, review, write, bare, call } = await withThree()
  const [id, secret] = ['soul://fern/plan.md', 'The spare key lies under the blue pot.']
  await write('plan.md', secret)
  await review({ kind: 'note', id })
  bare.always(`Well.\n${secret}`)
  const other = await ask()

  const { confirmation } = await call('forgetting.preview', { id })
  await call('forgetting.erase', { id, confirmation })
  expect((await call('councils.list')).councils).toMatchObject([{ id: other.id }])
  const { rounds } = await call('councils.read', { id: other.id })
  expect(rounds[0].contributions[2].text).toBe('Well.\n[erased]')
})

test('bad input calls no council', async () => {
  const { ask, review, call, write } = await withThree()
  await write('long.md', 'word '.repeat(13_000))
  for (const [attempt, code] of [
    [() => ask({ question: ' ' }), 'invalid_input'],
    [() => ask({ members: [{ agent: 'Fern' }] }), 'invalid_input'],
    [() => ask({ members: [{ agent: 'Fern' }, { agent: 'fern' }] }), 'invalid_input'],
    [() => ask({ members: [{ agent: 'Fern' }, { model: 'None' }] }), 'not_found'],
    [() => ask({ cap: -1 }), 'invalid_input'],
    [() => review({ kind: 'note', id: 'soul://fern/long.md' }), 'too_large'],
  ])
    await expect(attempt()).rejects.toMatchObject({ code })
  expect((await call('councils.list')).councils).toEqual([])
})

test.each([
  ['**Dissent:** None.\n**Verdict:** Approve', { stance: 'agrees', advice: 'approve' }],
  [
    'Dissent: None of this adds up.\nVerdict: reject',
    { dissent: 'None of this adds up.', advice: 'reject' },
  ],
  [
    'Verdict: revise\n## Dissent:\nToo dear.\nToo slow.',
    { dissent: 'Too dear.\nToo slow.', advice: 'revise' },
  ],
  ['Verdict: approve, revise or reject', { stance: 'unknown', advice: null }],
])('a position is read from %j', (text, position) => {
  const said = [
    { stage: 'answer', member: 'Fern', text: 'Yes.' },
    { stage: 'criticism', member: 'Fern', text },
  ]
  expect(positionsIn(said, true)).toMatchObject([position])
})
