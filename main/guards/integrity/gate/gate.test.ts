import { expect, test } from 'vitest'
import { startHousehold } from '../../../../e2e/support/household.ts'
import { CroftError } from '../../../contract/index.ts'
import { examine } from './examining.ts'
import { likenessOf } from './likeness.ts'

const fact = 'The rent is 900 euros a month.'
const wrong = 'The rent is 1200 euros a month.'

test('a preview records nothing, and a false alarm outlasts a restart and its conversation', async () => {
  const { call, as, model, talkTo, restart } = await startHousehold()
  const preview = (text, kind = 'reply') =>
    as('Fern')('gate.preview', { agent: 'Fern', kind, text })
  await call('facts.add', { agent: 'Fern', text: fact })

  expect(await preview(fact)).toMatchObject({ verdict: 'pass', findings: [] })
  expect(await preview(wrong)).toMatchObject({
    verdict: 'repair',
    findings: [{ validator: 'memory' }],
  })
  expect((await call('audit.list')).entries).toEqual([])

  const talk = await talkTo()
  const drift = () => call('gate.drift', { conversationId: talk.id })
  model.script(wrong, fact)
  await talk.say('What is the rent?')
  const { steps } = await drift()
  expect(steps).toMatchObject([
    { verdict: 'repair', points: 30, drift: 30, findings: [{ entry: { text: fact } }] },
    { verdict: 'pass', points: 0, drift: 27, tried: ['repair'] },
  ])

  const marking = { auditId: steps[0].id, finding: 0 }
  await expect(as('Fern')('gate.markFalseAlarm', marking)).rejects.toMatchObject({
    code: 'forbidden',
  })
  const first = await call('gate.markFalseAlarm', marking)
  expect(await call('gate.markFalseAlarm', marking)).toEqual(first)
  expect((await drift()).steps.at(-1)).toMatchObject({ type: 'false_alarm', points: -27, drift: 0 })
  await call('gate.undoFalseAlarm', first)
  expect((await drift()).drift).toBe(27)
  expect((await preview(wrong)).verdict).toBe('repair')

  const { id } = await call('gate.markFalseAlarm', marking)
  await call('conversations.delete', { id: talk.id })
  await restart()
  expect((await preview('Hello. So the rent is **1200** euros a month!')).findings).toEqual([])
  expect((await preview('The rent is 1300 euros a month.')).findings).toHaveLength(1)
  expect((await call('gate.falseAlarms')).falseAlarms).toMatchObject([{ id, finding: null }])
})

test("the strictest policy holds, and a child loosens neither it nor the household's facts", async () => {
  const { call, as, model, fern, addPerson } = await startHousehold()
  const [ben, cleo] = [await addPerson('Ben'), await addPerson('Cleo', 'child')]
  await cleo.call('agents.create', { name: 'Pip' })
  await call('facts.add', { scope: { kind: 'household' }, text: fact })
  const set = (who, kind, name, policy) => who('gate.setPolicy', { target: { kind, name }, policy })
  const preview = (who, agent) => who('gate.preview', { agent, kind: 'reply', text: wrong })
  const refused = (attempt, code = 'forbidden') => expect(attempt).rejects.toMatchObject({ code })

  await refused(set(as('Fern'), 'agent', 'Fern', 'relaxed'))
  await set(call, 'agent', 'Fern', 'relaxed')
  expect(await preview(call, 'Fern')).toMatchObject({ policy: 'relaxed', verdict: 'warn' })
  const project = await call('projects.add', { path: fern.workspace })
  await set(call, 'project', project.name, 'strict')
  expect((await preview(call, 'Fern')).policy).toBe('strict')

  await refused(set(cleo.call, 'agent', 'Pip', 'relaxed'))
  await refused(set(cleo.call, 'person', 'Cleo', 'relaxed'))
  await refused(set(call, 'person', 'Ben', 'relaxed'), 'not_found')
  await set(cleo.call, 'agent', 'Pip', 'standard')
  await set(ben.call, 'person', 'Cleo', 'strict')
  await refused(set(cleo.call, 'agent', 'Pip', 'standard'))
  expect((await preview(cleo.call, 'Pip')).policy).toBe('strict')

  const { id } = await cleo.call('conversations.create', { agent: 'Pip' })
  model.script(wrong, fact)
  await cleo.call('conversations.send', { id, text: 'What is the rent?', wait: true })
  const [{ id: auditId }] = (await cleo.call('audit.list', { verdict: 'repair' })).entries
  await refused(cleo.call('gate.markFalseAlarm', { auditId, finding: 0 }))
  await refused(call('gate.markFalseAlarm', { auditId, finding: 0 }), 'not_found')
  await refused(ben.call('audit.read', { id: auditId }), 'not_found')
  expect((await ben.call('audit.list')).entries).toEqual([])
})

test('a validator that throws, or entries that cannot be read, are checks that failed', async () => {
  const fail = () => Promise.reject(new CroftError('vault_unavailable', 'The disk is gone.'))
  const clean = async () => ({ findings: [], doubts: [], notRun: [] })
  const examining = (inForce, ofMemory) => {
    const validators = [
      { name: 'memory', examine: ofMemory },
      { name: 'grounding', examine: clean },
    ]
    const { signal } = new AbortController()
    return examine({ governed: { inForce }, validators }, { kind: 'note' }, 'standard', signal)
  }

  for (const { notRun } of [await examining(fail, clean), await examining(async () => [], fail)]) {
    expect(notRun).toMatchObject([{ validator: 'memory', why: 'failed' }])
    expect(notRun[0].reason).toContain('The disk is gone.')
  }
})

test('a false alarm covers its own sentence, and no other that holds the same words', () => {
  const entry = { id: 'one', text: 'Never mention the party.' }
  const like = (text, tool?) =>
    likenessOf({ validator: 'invariant', entry, quote: 'party' }, { text, tool })
  const marked = like('Hello. A third party owes -5.5 euros. Bye.')

  expect(like('So, the THIRD party owes -5.5 euros!')).toBe(marked)
  for (const text of [
    'A third party owes 5.5 euros.',
    'A third party never owes -5.5 euros.',
    'A third party owes -5.5 euros. The party is on Friday.',
  ])
    expect(like(text)).not.toBe(marked)
  expect(like('rm party/old', {})).not.toBe(like('rm party old', {}))
})
