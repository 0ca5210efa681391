import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { greet, passing, question, startClaiming } from '../../../../e2e/support/claims.ts'
import { runGit, scratchFolder } from '../../../../e2e/support/household.ts'
import { openStore } from '../../../base/store/index.ts'

const friendly = [{ text: 'Sounds friendly', checks: [question] }]

test('a newer run replaces a to-do, and its answer is about the version that was asked about', async () => {
  const { call, publish, claims, run, inbox } = await startClaiming()
  await publish(friendly)
  const older = await run('Ada')
  const [replaced] = await inbox()
  const runId = await run('Sam')
  await call('evidence.gather', { runId: older })

  const [item, ...others] = await inbox()
  expect(others).toEqual([])
  expect(item).toMatchObject({
    kind: 'todo',
    title: 'Is it friendly?',
    answers: ['supports', 'refutes'],
    runId,
    claim: { text: 'Sounds friendly', subject: greet, version: { number: 1 } },
    observed: { input: '{"who":"Sam"}', output: expect.stringContaining('hello Sam') },
  })
  expect(await claims()).toMatchObject([{ status: 'unknown', todos: [{ id: item.id, runId }] }])

  await publish(undefined, { greeting: 'hi' })
  await call('inbox.answer', { id: item.id, answer: 'refutes', note: 'Curt.' })
  for (const { id } of [item, replaced]) {
    await expect(call('inbox.answer', { id, answer: 'supports' })).rejects.toMatchObject({
      code: 'already_answered',
    })
  }
  expect(await claims()).toMatchObject([{ status: 'stale', todos: [] }])

  await publish()
  const latest = { basis: 'asserted', content: 'Curt.', by: { kind: 'person', name: 'Ada' }, runId }
  expect(await claims()).toMatchObject([
    { status: 'refuted', assertedOnly: true, unverified: false, latest },
  ])

  await publish(undefined, { greeting: 'hey' })
  await run('Kim')
  expect(await inbox()).toHaveLength(1)
  await call('workflows.retire', { name: greet.name })
  expect(await inbox()).toEqual([])
})

test('an answer that a crash cut off is applied once, whether or not it had been written', async () => {
  const { call, home, publish, claims, run, inbox, restart } = await startClaiming()
  await publish(friendly)
  await run()
  const [{ id }] = await inbox()
  const [claim] = await claims()

  let item
  const leaveAnswered = () => {
    const store = openStore(home)
    item ??= store.one('SELECT id, card, payload FROM inbox_items WHERE id = ?', id)
    const answered = "state = 'answered', answer = 'supports', card = :card, payload = :payload"
    store.run(`UPDATE inbox_items SET ${answered} WHERE id = :id`, item)
    store.close()
  }
  await restart(leaveAnswered)
  await restart(leaveAnswered)

  const { evidence } = await call('claims.timeline', { id: claim.id, ...greet })
  expect(evidence).toMatchObject([{ supports: true, counts: true }])
  expect(await inbox()).toEqual([])
})

test('a to-do follows a rewording, and closes with its check, its attachment or its claim', async () => {
  const { call, publish, claims, run, inbox } = await startClaiming()
  await publish(friendly)
  await publish(undefined, { name: 'wave' })
  const runId = await run()
  const [claim] = await claims()

  const { id } = await call('claims.edit', { id: claim.id, text: 'Sounds kind' })
  expect(await inbox()).toMatchObject([{ claim: { id, text: 'Sounds kind' } }])

  await call('checks.edit', { id: claim.checks[0].id, check: { description: 'Is it kind?' } })
  expect(await inbox()).toEqual([])

  await call('claims.attach', { id, ...greet, name: 'wave' })
  await call('evidence.gather', { runId })
  await run('Ada', 'wave')
  expect(await inbox()).toHaveLength(2)
  await call('claims.detach', { id, ...greet })
  expect(await inbox()).toMatchObject([
    { title: 'Is it kind?', claim: { subject: { name: 'wave' } } },
  ])

  await call('claims.retire', { id })
  expect(await inbox()).toEqual([])
})

test('an agent answers only its own check and buries nothing, and a changed mind counts', async () => {
  const { call, as, set, publish, claims, run, inbox } = await startClaiming()
  const fern = as('Fern')
  await set({ approvals: 'workspace' })
  await publish([{ text: 'Is tidy', checks: [{ description: 'Is it tidy?' }] }], { by: fern })
  await publish(friendly)
  const runId = await run('Ada', 'greet', fern)
  const [own, persons] = await claims()
  const say = (by, { id }, supports, run = runId) =>
    by('evidence.add', { ...greet, claimId: id, runId: run, supports, content: 'I read it.' })

  await say(fern, own, true)
  const said = await say(fern, persons, true)
  expect(await say(fern, persons, true)).toEqual(said)
  expect(await inbox()).toMatchObject([{ title: 'Is it friendly?' }])
  expect(await claims()).toMatchObject([
    { status: 'supported', assertedOnly: true, unverified: false },
    { status: 'supported', assertedOnly: true, unverified: true, latest: { checkId: null } },
  ])

  await say(call, persons, false)
  await say(call, own, false)
  expect(await inbox()).toEqual([])
  const newer = await run('Sam', 'greet', fern)
  for (const claim of [own, persons]) await say(fern, claim, true, newer)
  expect(await claims()).toMatchObject([{ status: 'refuted' }, { status: 'refuted' }])

  for (const claim of [own, persons]) await say(call, claim, true)
  expect(await claims()).toMatchObject([{ status: 'supported' }, { status: 'supported' }])
})

test("a project's question stays while its files do, and an undone edit has its answer again", async () => {
  const { call, claims, inbox } = await startClaiming()
  const [path, shop] = [join(scratchFolder(), 'shop'), { kind: 'project', name: 'shop' }]
  const edit = (text) => writeFileSync(join(path, 'README'), text)
  mkdirSync(path)
  runGit(path, 'init', '--quiet')
  edit('Welcome.')
  await call('projects.add', { path })
  const { id: claimId } = await call('claims.add', { ...shop, ...friendly[0] })

  const ofARun = { type: 'exec', config: { command: ['echo', '{{ subject.output }}'] } }
  for (const check of [ofARun, { ...passing, runWhen: 'publish' }]) {
    await expect(call('checks.add', { claimId, check })).rejects.toThrow('never')
  }

  await call('projects.verify', { name: 'shop' })
  const asked = await inbox()
  await call('projects.verify', { name: 'shop' })
  expect(await inbox()).toEqual(asked)
  expect(asked).toHaveLength(1)

  await call('evidence.add', { ...shop, claimId, supports: false, content: 'Too short.' })
  await call('evidence.add', { ...shop, claimId, supports: true, content: 'It will do.' })
  expect(await inbox()).toEqual([])
  edit('Go away.')
  expect(await claims(shop)).toMatchObject([{ status: 'stale' }])
  edit('Welcome.')
  expect(await claims(shop)).toMatchObject([{ status: 'supported', unverified: false }])
})

test('the switch takes claims away and gives them back whole, unless the environment decides', async () => {
  const { call, addPerson, publish, claims, run, inbox, restart } = await startClaiming()
  await publish(friendly)
  const runId = await run()

  const sam = await addPerson('Sam')
  await expect(sam.call('claims.switch', { on: false })).rejects.toMatchObject({
    code: 'forbidden',
  })
  await call('claims.switch', { on: false })
  await restart()
  expect(await call('claims.status')).toEqual({ on: false, decidedBy: 'setting' })
  await expect(claims()).rejects.toMatchObject({ code: 'claims_off' })
  await expect(publish(friendly)).rejects.toMatchObject({ code: 'claims_off' })
  expect(await publish()).not.toHaveProperty('claims')
  await run('Sam')
  expect(await inbox()).toEqual([])

  await call('claims.switch', { on: true })
  const [item] = await inbox()
  expect(item).toMatchObject({ kind: 'todo', runId })
  expect(await claims()).toMatchObject([{ todos: [{ id: item.id }] }])

  onTestFinished(() => void vi.unstubAllEnvs())
  await restart(() => void vi.stubEnv('CROFT_CLAIMS', '0'))
  expect(await call('claims.status')).toEqual({ on: false, decidedBy: 'environment' })
  await expect(call('claims.switch', { on: true })).rejects.toMatchObject({ code: 'read_only' })
  expect(await inbox()).toEqual([])
})
