import { expect, test } from 'vitest'
import { greet, passing, question, startClaiming } from '../../../../e2e/support/claims.ts'
import { objectionToMoving, objectionToSubject, objectionToTouching } from './rights.ts'

const wave = { kind: 'workflow', name: 'wave' }
const command = (...words) => ({ type: 'exec', config: { command: words } })
const refused = (promise, code, message = '') =>
  expect(promise).rejects.toMatchObject({ code, message: expect.stringContaining(message) })

test('edits supersede, attaching is reversible, and the last check and subject stay', async () => {
  const { call, publish, claims, run } = await startClaiming()
  await publish([
    { text: 'Greets', checks: [passing] },
    { text: 'Is short', checks: [question] },
  ])
  await publish(undefined, { name: 'wave' })
  const runId = await run()
  const [{ id, checks }] = await claims()

  await refused(call('checks.retire', { id: checks[0].id }), 'invalid_input', 'last check')
  await refused(call('claims.detach', { id, ...greet }), 'invalid_input', 'last subject')
  await refused(call('claims.edit', { id, text: 'Is short' }), 'already_exists')
  await refused(call('claims.list', { ...greet, name: 'nothing' }), 'not_found')

  await call('claims.attach', { id, ...wave })
  await call('claims.detach', { id, ...greet })
  expect(await claims()).toMatchObject([{ text: 'Is short' }])
  expect(await claims(wave)).toMatchObject([{ id, status: 'unknown' }])
  await call('claims.attach', { id, ...greet })
  expect((await claims())[0]).toMatchObject({ id, status: 'supported', assertedOnly: false })

  await publish(undefined, { greeting: 'hi' })
  expect((await claims())[0]).toMatchObject({ status: 'stale', unverified: true })
  await publish()
  expect((await claims())[0]).toMatchObject({ status: 'supported', unverified: false })

  const successor = await call('claims.edit', { id, text: 'Greets well' })
  const reworded = { ...successor, status: 'unknown', checks, subjects: [greet, wave] }
  expect((await claims())[0]).toMatchObject(reworded)
  await refused(call('claims.retire', { id }), 'revision_conflict')
  await call('evidence.gather', { runId })
  expect((await claims())[0].status).toBe('supported')

  await call('checks.edit', { id: checks[0].id, check: command('false') })
  expect((await claims())[0].status).toBe('unknown')
  await call('evidence.gather', { runId })
  const { evidence } = await call('claims.timeline', { ...successor, ...greet })
  expect(evidence.map(({ supports, counts }) => [supports, counts])).toEqual([
    [false, true],
    [true, false],
    [true, false],
  ])
  expect((await call('claims.overview')).subjects).toMatchObject([
    { ...greet, claims: 2, attention: { refuted: 1, waiting: 1, unverified: 1 } },
    { ...wave, claims: 1, attention: { refuted: 0, waiting: 0, unverified: 1 } },
  ])

  await call('claims.retire', successor)
  expect(await claims(wave)).toEqual([])
})

test('a broken check stops a publish, and a sound one gets its defaults', async () => {
  const { call, publish, claims } = await startClaiming()
  const sound = { text: 'Greets', checks: [passing] }

  for (const [check, cause] of [
    [{}, 'needs a type'],
    [{ ...question, config: {} }, 'needs a type'],
    [{ type: 'nothing' }, 'nothing'],
    [{ type: 'exec' }, 'command'],
    [{ type: 'foreach', config: {} }, 'foreach'],
    [command('test', '{{ subject.outptu }}'), 'subject.outptu'],
    [command('test', '{{ subject.yaml }}'), 'subject.yaml'],
    [command('test', '{{ input.who }}'), 'input'],
    [{ ...passing, policy: 'always', sampleRate: 0.5 }, 'sampleRate'],
  ]) {
    await expect(publish([sound, { text: 'Broken', checks: [check] }])).rejects.toThrow(cause)
  }
  expect((await call('workflows.list')).workflows).toEqual([])

  const judge = { type: 'llm', config: { prompt: 'Is {{ subject.output }} kind?' } }
  await publish([
    {
      text: 'Greets',
      checks: [passing, question, judge, { ...command('false'), sampleRate: 0.5 }],
    },
  ])
  expect((await claims())[0].checks).toMatchObject([
    { policy: 'always', runWhen: 'run', summary: 'exec true' },
    { policy: 'on_change', freshnessDays: 7, summary: 'Is it friendly?' },
    { policy: 'on_change' },
    { policy: 'sample' },
  ])
})

test('a block only adds, and never undoes what a person has done since', async () => {
  const { call, as, publish, claims } = await startClaiming()
  const by = as('Fern')
  const texts = ['Kept', 'Retired', 'Reworded', 'Detached']
  const block = texts.map((text) => ({ text, checks: [passing, question] }))

  expect((await publish([...block, block[0]], { by })).claims).toEqual({
    count: 4,
    added: 4,
    existing: 0,
  })
  const before = await claims()
  expect((await publish(block)).claims).toEqual({ count: 4, added: 0, existing: 4 })
  expect((await publish([], { by })).claims).toMatchObject({ count: 4 })
  expect(await claims()).toEqual(before)

  const [kept, retired, reworded, detached] = before
  await publish(undefined, { name: 'wave' })
  await call('checks.retire', { id: kept.checks[1].id })
  await call('claims.retire', { id: retired.id })
  await call('claims.edit', { id: reworded.id, text: 'Mine now' })
  await call('claims.attach', { id: detached.id, ...wave })
  await call('claims.detach', { id: detached.id, ...greet })
  const edited = await claims()

  expect((await publish(block, { by })).claims).toMatchObject({ count: 2, added: 0, existing: 2 })
  expect(await claims()).toEqual(edited)

  const more = ['Kept', 'Mine now'].map((text) => ({ text, checks: [command('false')] }))
  const { warnings } = await publish(more, { by })
  expect(warnings).toEqual([expect.stringMatching(/Mine now.*A person wrote/)])
  expect((await claims()).map(({ checks }) => checks.map(({ summary }) => summary))).toEqual([
    ['exec true', 'exec false'],
    ['exec true', 'Is it friendly?'],
  ])
})

test("an agent changes nothing of a person's, and reaches no sealed grader", async () => {
  const { call, as, addPerson, publish, claims } = await startClaiming()
  const fern = as('Fern')
  await publish([{ text: 'Greets', checks: [passing, question] }], { name: 'wave' })
  await publish([{ text: 'Grades', checks: [passing] }], { name: 'grader/kind' })
  await publish([{ text: 'Works', checks: [passing] }], { by: fern })
  const [{ id, checks }] = await claims(wave)

  for (const [method, input] of [
    ['claims.add', { ...wave, text: 'Mine', checks: [passing] }],
    ['claims.edit', { id, text: 'Runs' }],
    ['claims.retire', { id }],
    ['claims.attach', { id, ...greet }],
    ['claims.detach', { id, ...wave }],
    ['checks.add', { claimId: id, check: command('false') }],
    ['checks.edit', { id: checks[0].id, check: command('false') }],
    ['checks.retire', { id: checks[0].id }],
  ]) {
    await refused(fern(method, input), 'forbidden')
  }
  const sam = await addPerson('Sam')
  await refused(sam.call('claims.retire', { id }), 'not_found')
  await refused(sam.call('checks.retire', { id: checks[0].id }), 'not_found')
  await refused(fern('claims.list', { kind: 'workflow', name: 'grader/kind' }), 'not_found')

  const claimId = (await claims())[0].id
  const subflow = (workflow) => ({ type: 'subflow', config: { workflow } })
  const steps = [{ id: 'grade', ...subflow('grader/kind') }]
  await call('workflows.publish', { yaml: JSON.stringify({ name: 'outer', steps }) })
  await call('steps.publish', { name: 'eval/tone', source: 'export default () => ({})' })
  for (const check of [
    { type: 'eval/tone' },
    subflow('grader/kind'),
    subflow('outer'),
    subflow('{{ subject.input.grader }}'),
    { type: 'agent', config: { prompt: 'Judge it.', tools: ['eval/*'] } },
  ]) {
    await refused(fern('checks.add', { claimId, check }), 'forbidden', "An agent's check")
  }

  await call('checks.add', { claimId, check: subflow('grader/kind') })
  await refused(fern('claims.edit', { id: claimId, text: 'Runs' }), 'forbidden', 'holds a check')
})

test("an agent in a conversation may change other agents' work, and a scoped one only its own", () => {
  const scoped = { caller: { agent: { id: 'fern' } } }
  const authors = [{ caller: {} }, { ...scoped, conversationId: 'talk' }, scoped]
  const whoMay = (objection) => authors.map((author) => objection(author) === undefined)

  for (const [agentId, touch, claim] of [
    [null, [true, false, false], [true, true, false]],
    ['moss', [true, true, false], [true, true, false]],
    ['fern', [true, true, true], [true, true, true]],
  ]) {
    const catalogue = { creatorOf: () => agentId }
    expect(whoMay((author) => objectionToTouching(author, { agentId }, 'claim'))).toEqual(touch)
    expect(whoMay((author) => objectionToMoving(author, [{ agentId }]))).toEqual(touch)
    expect(whoMay((author) => objectionToSubject(author, greet, catalogue))).toEqual(claim)
  }
})
