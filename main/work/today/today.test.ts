import { expect, test } from 'vitest'
import { day, hour, minute, startScheduling } from '../../../e2e/support/scheduling.ts'
import { placeOf } from '../../contract/index.ts'

async function startLearning() {
  const household = await startScheduling()
  const { call, use } = household
  return {
    ...household,
    learn: (note, text) => use('soul_vault', { action: 'append', note, text }),
    learned: async (as = call) => (await as('today.learned')).learned,
  }
}

test("what an agent wrote shows with its source, and nobody else's writing does", async () => {
  const { learn, learned, write, use, skip, call, addPerson } = await startLearning()
  await write('memory/food.md', '---\ndescription: Food\n---\n- Ada bakes on Sundays.\n')
  const { talk } = await learn(
    'memory/food.md',
    '## More\n- Ada dislikes olives.\n- Ada loves figs.',
  )
  await use('todo', { action: 'add', text: 'Buy figs' })
  await skip(minute)
  await learn('journal/today.md', 'A quiet day,\nwith rain.')

  const all = await learned()
  expect(all.map(({ text }) => text)).toEqual([
    'A quiet day,\nwith rain.',
    '- Ada dislikes olives.',
    '- Ada loves figs.',
  ])
  const messageId = (await talk.messages())[0].id
  expect(all[1]).toMatchObject({ author: 'Fern', conversation: { id: talk.id, messageId } })
  expect(await call('today.learned', { limit: 2 })).toMatchObject({ hasMore: true })
  expect(await learned((await addPerson('Ben')).call)).toEqual([])

  await call('conversations.delete', { id: talk.id })
  expect((await learned())[1].conversation).toBeUndefined()
  await skip(15 * day)
  expect(await learned()).toEqual([])
})

test('what is corrected or forgotten cannot be learned again, and its neighbours stay', async () => {
  const { learn, learned, call, read } = await startLearning()
  const [wrong, secret] = ['- The dentist is on Harbour Street.', '- Ada is afraid of deep water.']
  await learn('memory/ada.md', `${wrong}\n${secret}\n- Ada loves figs.`)
  const [first, stale] = (await learned()).map(placeOf)

  await call('today.correct', { ...first, text: '- The dentist is on Mill Lane.' })
  await expect(call('today.forget', stale)).rejects.toMatchObject({ code: 'revision_conflict' })
  const [fear] = (await learned()).map(placeOf)
  for (const lines of [{ lastLine: 99 }, { lastLine: 1 }])
    await expect(call('today.forget', { ...fear, ...lines })).rejects.toMatchObject({
      code: 'invalid_input',
    })
  await call('today.forget', fear)

  const { text } = await read('memory/ada.md')
  expect(text).toMatch(/- The dentist is on Mill Lane.\n- Ada loves figs.\n?$/)
  expect((await learned()).map((each) => each.text)).toEqual(['- Ada loves figs.'])
  for (const again of [wrong, secret])
    expect((await learn('memory/other.md', again)).error).toMatchObject({ code: 'forgotten' })
  expect((await learn('memory/ada.md', '- Ada plays the cello.')).status).toBe('ok')
})

test('forgetting all that a note says deletes it', async () => {
  const { learn, learned, call, read } = await startLearning()
  await learn('memory/fear.md', 'Ada is afraid of deep water.')
  await call('today.forget', placeOf((await learned())[0]))

  await expect(read('memory/fear.md')).rejects.toMatchObject({ code: 'not_found' })
  expect(await learned()).toEqual([])
})

test('a person is returning after a while away or a missed notice, and a newcomer never is', async () => {
  const { call, skip, talkTo, create } = await startScheduling()
  const isReturning = async () => (await call('today.visit')).isReturning
  await skip(day)
  expect(await isReturning()).toBe(false)

  await (await talkTo()).say('Hello.')
  await skip(minute)
  expect(await isReturning()).toBe(false)
  await skip(hour)
  expect([await isReturning(), await isReturning()]).toEqual([true, false])

  await create({ kind: 'reminder', when: 'in 2 minutes' })
  await skip(3 * minute)
  expect([await isReturning(), await isReturning()]).toEqual([true, false])
})
