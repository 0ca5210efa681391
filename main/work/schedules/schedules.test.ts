import { expect, test } from 'vitest'
import { day, hour, minute, startScheduling } from '../../../e2e/support/scheduling.ts'
import { weekdays } from '../../contract/index.ts'

const statesOf = (runs) => runs.map(({ state }) => state)

test('a prompt reaches the model once at its time, and its result is kept', async () => {
  const { create, model, machine, skip, runsOf, listed, notices, call } = await startScheduling()
  const once = await create({ at: '2030-01-01T12:00:02Z' })
  await machine.pass(1000)
  expect(await runsOf(once)).toEqual([])

  await skip(1000)
  await skip(day)
  expect(model.requests).toHaveLength(1)
  expect(JSON.stringify(model.requests[0].body)).toContain('Look at the plants.')
  const [run] = await runsOf(once)
  expect(run).toMatchObject({ state: 'done', reply: 'Done.', dueAt: '2030-01-01T12:00:02.000Z' })
  expect(await listed()).toMatchObject([{ state: 'ended', nextRuns: [] }])
  expect(await notices()).toMatchObject([{ from: 'Fern', text: '“Plants” has run.' }])

  await call('conversations.delete', { id: run.conversationId })
  expect(await runsOf(once)).toEqual([{ id: run.id, at: run.at, dueAt: run.dueAt, state: 'done' }])
})

test('what was missed while Croft was down fires once, and an interval keeps its step', async () => {
  const { create, model, restartAfter, runsOf, listed, notices } = await startScheduling()
  const hourly = await create({ everySeconds: 3600 })
  await create({ kind: 'reminder', prompt: 'Bins.', at: '2030-01-01T13:00' })
  await restartAfter(5.5 * hour)
  await restartAfter(minute)

  expect([model.requests.length, statesOf(await runsOf(hourly))]).toEqual([1, ['done']])
  expect((await listed())[0].nextRuns[0]).toBe('2030-01-01T18:00:00.000Z')
  expect((await notices()).filter(({ from }) => from === 'Reminder')).toMatchObject([
    { text: 'Bins. (It was due on Tuesday, 1 January 2030 at 13:00.)' },
  ])
})

test('a run that a restart cuts off is told of, and not begun again', async () => {
  const { create, model, machine, restartAfter, runsOf, notices } = await startScheduling()
  model.script({ text: 'Well', hold: new Promise(() => {}) })
  const once = await create({ at: '2030-01-01T12:00:01Z' })
  await machine.pass(1000)
  await expect.poll(() => model.requests.length).toBe(1)
  await restartAfter(minute)

  expect([model.requests.length, statesOf(await runsOf(once))]).toEqual([1, ['stopped']])
  expect((await notices())[0].text).toContain('stopped before it had finished')
})

test('a clock that is set back fires nothing twice, and one that was far ahead strands nothing', async () => {
  const { create, skip, runsOf, listed } = await startScheduling()
  const daily = await create({ kind: 'reminder', cron: '0 13 * * *' })
  for (const step of [hour, -30 * minute, hour]) await skip(step)
  expect(await runsOf(daily)).toHaveLength(1)

  await skip(400 * day)
  await skip(-400 * day)
  expect((await listed())[0].nextRuns[0]).toBe('2030-01-02T13:00:00.000Z')
})

test('an edit, a pause and a run by hand take effect at once', async () => {
  const { create, call, skip, model, runsOf } = await startScheduling()
  const { id, nextRuns } = await create({ everySeconds: 3600 })
  const update = (changes) => call('schedules.update', { id, ...changes })
  await skip(minute)
  expect(await update({ prompt: 'Water them.' })).toMatchObject({ nextRuns })
  expect(await call('schedules.run', { id, wait: true })).toMatchObject({
    state: 'done',
    dueAt: null,
  })
  expect(JSON.stringify(model.requests[0].body)).toContain('Water them.')

  await update({ everySeconds: 60 })
  await skip(minute)
  await update({ isOn: false })
  await skip(day)
  await expect(update({ cron: 'never', name: 'Lost' })).rejects.toMatchObject({
    code: 'invalid_input',
  })
  expect(await update({ isOn: true })).toMatchObject({ name: 'Plants', described: 'Every minute' })
  await skip(1000)
  expect(await runsOf({ id })).toHaveLength(2)
})

test('bad input is refused by name, and nothing is stored', async () => {
  const { create, listed } = await startScheduling()
  const faults = [
    [{}, 'has none'],
    [{ cron: '@daily', everySeconds: 60 }, 'everySeconds and cron'],
    [{ everySeconds: 59 }, 'at least 60'],
    [{ everySeconds: 60.5 }, 'everySeconds'],
    [{ cron: '61 * * * *' }, 'minute'],
    [{ cron: '* * * * * *' }, 'five fields'],
    [{ cron: '2031-01-01T00:00:00' }, 'five fields'],
    [{ cron: '0 0 30 2 *' }, 'never comes'],
    [{ cron: '@daily', timeZone: 'Mars/Olympus' }, 'no time zone'],
    [{ at: 'tomorrow' }, 'ISO 8601'],
    [{ at: '2030-02-30T09:00:00Z' }, 'ISO 8601'],
    [{ at: '2029-01-01T09:00:00Z' }, 'has passed'],
    [{ when: 'every Friday' }, 'one moment'],
    [{ when: 'yesterday' }, 'has passed'],
    [{ everySeconds: 60, prompt: ' ' }, 'empty'],
    [{ everySeconds: 60, agent: undefined }, 'needs an agent'],
    [{ everySeconds: 60, to: 'Ada' }, 'Only a reminder'],
  ]
  for (const [input, words] of faults) {
    await expect(create(input), JSON.stringify(input)).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining(words),
    })
  }
  expect(await listed()).toEqual([])
})

test('three failures in a row pause a schedule, and say why', async () => {
  const { create, model, live, runsOf, listed, notices, call } = await startScheduling()
  const hourly = await create({ everySeconds: 3600, backsOff: false })
  model.script({ status: 400 }, 'Fine.', { status: 400 }, { status: 400 }, { status: 400 })
  await live(8 * hour, hour)

  const runs = await runsOf(hourly)
  expect(statesOf(runs)).toEqual(['failed', 'done', 'failed', 'failed', 'failed'])
  expect(runs[4].error.message).toBeTruthy()
  expect(await listed()).toMatchObject([{ state: 'failing', nextRuns: [] }])
  expect((await notices()).at(-1).text).toContain('is paused')

  await call('schedules.update', { id: hourly.id, isOn: true })
  await live(hour, hour)
  expect((await runsOf(hourly)).at(-1).state).toBe('done')
})

test('an unanswered question holds up a frequent schedule, and never a daily one', async () => {
  const { create, model, live, runsOf, call } = await startScheduling()
  const asking = { calls: [{ name: 'Write', input: { file_path: 'a.txt', content: 'a' } }] }
  model.script(asking, asking)
  const hourly = await create({ everySeconds: 3600 })
  const daily = await create({ cron: '0 14 * * *' })
  await live(26 * hour, hour)

  expect(statesOf(await runsOf(hourly))).toEqual(['waiting', 'skipped'])
  expect(statesOf(await runsOf(daily))).toEqual(['waiting', 'done'])
  await expect(call('schedules.run', { id: hourly.id })).rejects.toMatchObject({ code: 'busy' })
})

test('twelve idle days make at most 30 requests, drop no reminder, and end when the person speaks', async () => {
  const { create, set, model, live, runsOf, listed, talkTo } = await startScheduling()
  await set({ cadences: true })
  const frequent = await create({ everySeconds: 900 })
  const daily = await create({ kind: 'reminder', cron: '0 8 * * *' })
  const once = await create({ at: '2030-01-11T09:00' })
  await live(12 * day, 15 * minute)

  expect(model.requests.length).toBeLessThanOrEqual(30)
  expect(await runsOf(frequent)).toHaveLength(12)
  expect(statesOf(await runsOf(daily))).toEqual(Array(12).fill('delivered'))
  expect(statesOf(await runsOf(once))).toEqual(['done'])
  expect((await listed()).find(({ id }) => id === frequent.id).isBackingOff).toBe(true)

  await (await talkTo()).say('I am back.')
  await live(hour, 15 * minute)
  expect(await runsOf(frequent)).toHaveLength(16)
})

test('a daily prompt that nobody answers runs every day, and no conversation of it parks', async () => {
  const { create, live, runsOf, notices } = await startScheduling()
  const daily = await create({ cron: '0 8 * * *' })
  await live(12 * day, day)

  const runs = await runsOf(daily)
  expect(statesOf(runs)).toEqual(Array(12).fill('done'))
  expect(await notices()).toMatchObject([{ at: runs[11].at }])
  expect(new Set(runs.map(({ conversationId }) => conversationId)).size).toBe(2)
})

test('someone who is reminded sees who by, and can decline one or refuse all', async () => {
  const { create, addPerson, skip, listed, call, model, notices } = await startScheduling()
  const [ben, gus] = [await addPerson('Ben'), await addPerson('Gus', 'guest')]
  const reminder = { kind: 'reminder', prompt: 'Bins.', to: 'ben', cron: '0 13 * * *' }
  const [first, second] = [
    await create(reminder),
    await create({ ...reminder, cron: '0 20 * * *' }),
  ]
  await skip(hour)
  expect((await ben.call('notices.list')).notices).toMatchObject([
    { from: 'Reminder from Ada', text: 'Bins.' },
  ])
  expect([await notices(), model.requests]).toEqual([[], []])
  expect((await listed(ben.call)).map(({ from, agent }) => [from, agent])).toEqual([
    ['Ada', undefined],
    ['Ada', undefined],
  ])

  const refused = (attempt, code) => expect(attempt).rejects.toMatchObject({ code })
  await refused(call('schedules.run', { id: first.id }), 'too_fast')
  await refused(create({ ...reminder, cron: '* * * * *' }), 'invalid_input')
  await refused(create({ ...reminder, to: 'Gus' }), 'forbidden')
  await refused(create({ ...reminder, agent: undefined }, gus.call), 'forbidden')
  await refused(ben.call('schedules.update', { id: first.id, prompt: 'No.' }), 'not_found')

  await ben.call('schedules.delete', { id: first.id })
  await refused(call('schedules.update', { id: first.id, isOn: true }), 'forbidden')
  await call('schedules.update', { id: second.id, isOn: false })
  const third = await create(reminder)
  expect(await ben.call('schedules.refuse', { from: 'Ada' })).toEqual({ refused: ['Ada'] })
  await refused(create(reminder), 'forbidden')
  await refused(call('schedules.update', { id: second.id, isOn: true }), 'forbidden')
  await skip(2 * day)
  expect((await ben.call('notices.list')).notices).toHaveLength(1)
  expect((await listed()).find(({ id }) => id === third.id).state).toBe('declined')

  await ben.call('schedules.refuse', { from: 'Ada', isRefused: false })
  await create(reminder)
  await call('people.remove', { name: 'Ben' })
  expect(await listed()).toEqual([])
})

test('an agent sets up a reminder or one later turn unasked, and asks for the rest', async () => {
  const { use, listed, inbox, call, addPerson, skip, model } = await startScheduling()
  await addPerson('Ben')
  const text = 'Call the dentist.'
  const set = await use('schedule', { action: 'remind', text, when: 'on Friday', cron: '' })
  expect(set.text).toContain('Friday, 4 January 2030 at 09:00')
  await use('schedule', { action: 'prompt', text, when: 'in 2 hours' })
  expect([(await listed()).length, await inbox()]).toEqual([2, []])

  async function answer(word, reason) {
    const [item] = await inbox()
    expect(item).toMatchObject({ kind: 'approval', reason: expect.stringContaining(reason) })
    await call('inbox.answer', { id: item.id, answer: word })
    await call('conversations.wait', { id: item.conversationId })
  }
  await use('schedule', { action: 'prompt', text, every_minutes: 30 })
  await answer('deny', 'again and again')
  await use('schedule', { action: 'remind', text, when: 'in 3 hours', to: 'Ben' })
  await skip(minute)
  await answer('allow', 'someone else')

  model.script({
    calls: [{ name: 'schedule', input: { action: 'prompt', text, when: 'in 1 hour' } }],
  })
  await skip(2 * hour)
  await answer('deny', 'no message of yours')

  const coming = (await listed()).filter(({ state }) => state === 'on')
  expect(coming).toMatchObject([{ to: 'Ben', isAgentMade: true }, { kind: 'reminder' }])
  expect((await use('schedule', { action: 'list' })).text).toContain(coming[1].id)
  expect((await use('schedule', { action: 'cancel', id: coming[1].id })).text).toBe('Cancelled.')
})

test("a child's prompt waits for their hours, and their reminder does not", async () => {
  const { addPerson, call, create, skip, listed, machine } = await startScheduling()
  const cleo = await addPerson('Cleo', 'child')
  await cleo.call('agents.create', { name: 'Pip' })
  const clock = (hours) =>
    new Date(machine.now().getTime() + hours * hour).toTimeString().slice(0, 5)
  const hours = Object.fromEntries(
    weekdays.map((name) => [name, { from: clock(3), until: clock(5) }]),
  )
  await call('children.setRules', { name: 'Cleo', hours })
  for (const kind of ['prompt', 'reminder'])
    await create({ agent: 'Pip', kind, at: '2030-01-01T13:00' }, cleo.call)
  const states = async () =>
    Object.fromEntries((await listed(cleo.call)).map((it) => [it.kind, it.lastRun?.state]))

  await skip(2 * hour)
  expect(await states()).toEqual({ prompt: undefined, reminder: 'delivered' })
  await skip(2 * hour)
  expect(await states()).toEqual({ prompt: 'done', reminder: 'delivered' })
})
