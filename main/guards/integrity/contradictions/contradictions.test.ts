import { expect, test } from 'vitest'
import { startHousehold } from '../../../../e2e/support/household.ts'

async function withFacts() {
  const household = await startHousehold()
  const { call, model } = household
  const queueOf = async (who = call) => {
    await who('index.settle')
    return (await who('inbox.list')).items.filter(({ kind }) => kind === 'contradiction')
  }

  return {
    ...household,
    queueOf,
    add: async (text, more = {}) => (await call('facts.add', { agent: 'Fern', text, ...more })).id,
    inForce: async () =>
      (await call('governed.list', { agent: 'Fern' })).entries
        .filter(({ status }) => status === 'in_force')
        .map(({ text }) => text)
        .sort(),
    findingsIn: async (text) =>
      (await call('gate.preview', { agent: 'Fern', kind: 'reply', text })).findings,

    async answer(answer, text?) {
      const items = await queueOf()
      expect(items).toHaveLength(1)
      await call('inbox.answer', { id: items[0].id, answer, text })
      expect(await queueOf()).toEqual([])
    },

    async fernSays(text) {
      model.always(text)
      const talk = await household.talkTo()
      await talk.say('Tell me.')
      return talk.id
    },
  }
}

test('what an agent says against a fact is queued once, and each answer does as it says', async () => {
  const { call, add, queueOf, answer, inForce, findingsIn, fernSays, restart } = await withFacts()
  await add('The bins go out on Tuesday.')
  expect(await findingsIn('The bins go out on Friday.')).toHaveLength(1)
  expect(await queueOf()).toEqual([])

  const conversationId = await fernSays('The bins go out on Friday.')
  await fernSays('the bins go out on Friday!')
  await restart()
  expect(await queueOf()).toMatchObject([
    {
      contradiction: {
        old: { text: 'The bins go out on Tuesday.', by: 'Ada', scope: { name: 'Fern' } },
        new: { text: 'The bins go out on Friday.', kind: 'reply', by: 'Fern', conversationId },
      },
    },
  ])
  await answer('keep_old')
  await fernSays('The bins go out on Friday.')
  expect(await queueOf()).toEqual([])
  expect(await findingsIn('The bins go out on Friday.')).toHaveLength(1)

  await fernSays('The bins go out on Monday.')
  await answer('both_true')
  await fernSays('The bins go out on Sunday.')
  await answer('false_alarm')
  expect(await findingsIn('The bins go out on Monday. The bins go out on Sunday.')).toEqual([])
  expect((await call('gate.falseAlarms')).falseAlarms).toHaveLength(1)

  await call('conversations.delete', { id: await fernSays('The bins go out on Saturday.') })
  expect(await queueOf()).toEqual([])

  await fernSays('The bins go out on Thursday.')
  await expect(answer('edit', ' ')).rejects.toMatchObject({ code: 'invalid_input' })
  await answer('take_new')
  expect(await inForce()).toEqual(['The bins go out on Thursday.'])
  expect(await findingsIn('The bins go out on Tuesday.')).toHaveLength(1)
})

test('a new fact that goes against an old one is approved, and then asked about', async () => {
  const { call, add, queueOf, answer, inForce, findingsIn, restart } = await withFacts()
  await add('The rent is 900 pounds.')
  await add('Leo swims on Tuesday.')
  await add('The rent is 950 pounds.')
  await restart()
  expect((await queueOf())[0].contradiction).toMatchObject({
    old: { text: 'The rent is 900 pounds.' },
    new: { text: 'The rent is 950 pounds.', kind: 'fact' },
  })
  await answer('take_new')
  await add('The rent is 1,000 pounds.')
  await answer('keep_old')
  await add('Leo swims on Friday.')
  await answer('both_true')
  expect(await inForce()).toEqual([
    'Leo swims on Friday.',
    'Leo swims on Tuesday.',
    'The rent is 950 pounds.',
  ])
  expect(await findingsIn('Leo swims on Tuesday. Leo swims on Friday.')).toEqual([])

  const id = await add('The rent is 700 pounds.')
  expect(await queueOf()).toHaveLength(1)
  await call('facts.retire', { id })
  expect(await queueOf()).toEqual([])

  await add('The rent is 123 pounds.')
  const { note } = (await queueOf())[0].contradiction.new
  const { confirmation } = await call('forgetting.preview', { id: note })
  await call('forgetting.erase', { id: note, confirmation })
  expect(await queueOf()).toEqual([])
})

test("a child's contradiction is theirs alone, and cannot unseat the household's word", async () => {
  const { add, queueOf, addPerson } = await withFacts()
  await add('Bedtime is at 8 pm.', { scope: { kind: 'household' } })
  const kit = await addPerson('Kit', 'child')
  await kit.call('agents.create', { name: 'Pip' })
  await kit.call('facts.add', { agent: 'Pip', text: 'Bedtime is at 11 pm.' })

  const [{ id, answers }] = await queueOf(kit.call)
  expect(answers).toEqual(['keep_old'])
  expect(await queueOf()).toEqual([])
  await expect(kit.call('inbox.answer', { id, answer: 'both_true' })).rejects.toThrow(/keep_old/)
  await expect(kit.as('Pip')('inbox.answer', { id, answer: 'keep_old' })).rejects.toMatchObject({
    code: 'forbidden',
  })
})
