import { expect, test } from 'vitest'
import { scratchFolder } from '../../../../e2e/support/household.ts'
import { startSensing } from '../../../../e2e/support/sensing.ts'

const hot = { kind: 'above', field: 'thermal', value: 0.5 }
const texts = (entries) => entries.map(({ text }) => text)

test('the daily backup waits on a low battery, and goes on once it is plugged in', async () => {
  const { call, machine, restart, runtime } = await startSensing({
    battery: { charge: 0.1, charging: 0 },
  })
  await call('backups.setDaily', { folder: scratchFolder() })
  await runtime().idle()

  async function backupsOnTheNextDay() {
    await restart(() => machine.jump(25 * 3_600_000))
    runtime().startUpkeep()
    await runtime().idle()
    return (await call('backups.status')).backups.length
  }
  expect(await backupsOnTheNextDay()).toBe(1)
  expect((await call('senses.settings')).workWaits).toBe('battery charge is below 20%')

  machine.readings.battery.charging = 1
  expect(await backupsOnTheNextDay()).toBe(2)
})

test('nothing is held back on evidence that is over 30 s old', async () => {
  const { call, report, machine } = await startSensing()
  await report('ups', 'charge', 0.1)
  expect((await call('senses.settings')).workWaits).not.toBeNull()
  await machine.pass(31_000)
  expect((await call('senses.settings')).workWaits).toBeNull()
})

test('a disk that fills fast is noticed long before it is full, once, across a restart too', async () => {
  const { machine, notices, inbox, restart, call } = await startSensing({ disk: 0.3 })
  for (const disk of [0.3, 0.4, 0.55, 0.7, 0.86]) {
    machine.readings.disk = disk
    await machine.pass(10_000)
  }
  await restart()
  await call('senses.read')
  expect(texts(await notices())).toEqual(['Disk in use is at 70%, nearing its ceiling of 100%.'])
  expect(await inbox()).toEqual([])
})

test('a question and a notice wait until their person is back', async () => {
  const { call, use, notices, runtime } = await startSensing()
  const shown = []
  runtime().subscribe(
    runtime().owner(),
    (event) => event.type === 'notice.shown' && shown.push(event.text),
  )
  await call('senses.setPresence', { on: true })
  await call('senses.desk', { idleSeconds: 600 })

  expect((await use('body', { action: 'notify', text: 'Tea?' })).text).toContain('waits until')
  await use('body', { action: 'suspend' })
  expect([shown, await notices()]).toMatchObject([[], [{ from: 'Fern', state: 'waiting' }]])

  await call('senses.desk', { idleSeconds: 1 })
  expect(shown.sort()).toEqual(['1 question waited for you in the inbox.', 'Tea?'])
})

test('a rule wakes its agent at the edge, rests, and each step is in the chronology', async () => {
  const { call, report, model, runtime, machine, noted } = await startSensing()
  model.always('Looking.')
  await call('senses.setRule', {
    when: hot,
    action: { kind: 'wake', agent: 'fern', prompt: 'Find the cause.' },
  })
  async function heat(...values) {
    for (const value of values) {
      await machine.pass(20_000)
      await report('probe', 'thermal', value)
      await runtime().idle()
    }
  }

  await heat(0.45, 0.48)
  expect(model.requests).toEqual([])
  await heat(0.51, 0.49, 0.52, 0.4, 0.51)
  expect(model.requests).toHaveLength(1)
  expect(JSON.stringify(model.requests[0].body)).toMatch(/From Croft.*51 °C.*Find the cause/)
  expect((await noted()).map(({ kind }) => kind)).toEqual([
    'crossed',
    'impulse',
    'intention',
    'crossed',
    'impulse',
  ])
  expect((await noted()).at(-1).text).toContain('Refused, since the rule rests')

  await machine.pass(600_000)
  await heat(0.4, 0.51)
  expect(model.requests).toHaveLength(2)
  expect((await call('conversations.list')).conversations).toMatchObject([
    { title: 'When temperature is above 50 °C' },
  ])
})

test('a rule that asks first acts only on a yes, after a restart too', async () => {
  const { call, report, inbox, notices, noted, restart } = await startSensing()
  const rule = { when: hot, action: { kind: 'notify' }, askFirst: true }
  const [, , { id }] = [
    await call('senses.setRule', rule),
    await call('senses.setRule', rule),
    await call('senses.setRule', rule),
  ]
  await report('probe', 'thermal', 0.6)
  await call('senses.removeRule', { id })
  await restart()

  const [first, second, ...others] = await inbox()
  await call('inbox.answer', { id: first.id, answer: 'deny' })
  expect([others, await notices()]).toEqual([[], []])
  await call('inbox.answer', { id: second.id, answer: 'allow' })
  expect(await notices()).toHaveLength(1)
  expect((await noted()).at(-1)).toMatchObject({
    kind: 'intention',
    text: 'Accepted by Ada: tell me.',
  })
})

test('an old reading sets nothing off, and a rule that could never act is refused', async () => {
  const { call, report, machine, notices, addPerson } = await startSensing()
  const notify = { kind: 'notify' }
  await call('senses.setRule', { when: hot, action: notify })
  await report('probe', 'thermal', 0.6, { at: machine.now().getTime() - 31_000 })
  expect(await notices()).toEqual([])

  for (const rule of [
    { when: { ...hot, value: 50 }, action: notify },
    { when: { kind: 'nears', field: 'light' }, action: notify },
    { when: { kind: 'above', field: 'network', value: 1 }, action: notify },
    { when: { kind: 'squeeze' }, action: { kind: 'hold_work' } },
  ])
    await expect(call('senses.setRule', rule)).rejects.toMatchObject({ code: 'invalid_input' })
  const byBen = (await addPerson('Ben')).call('senses.setRule', {
    when: hot,
    action: { kind: 'hold_work' },
  })
  await expect(byBen).rejects.toMatchObject({ code: 'forbidden' })
})

test('a rule that nothing can set off says why, until something can', async () => {
  const { call, report } = await startSensing({ battery: 'It has no battery.' })
  for (const when of [{ kind: 'silent', source: 'porch' }, { kind: 'squeeze' }, hot])
    await call('senses.setRule', { when, action: { kind: 'notify' } })
  const obstacles = async () =>
    (await call('senses.rules')).rules.flatMap(({ cannot }) => cannot ?? [])
  await call('senses.read')

  expect(await obstacles()).toEqual([
    'It has no battery.',
    'Your presence is switched off.',
    'You have no source of that name.',
    'Your presence is switched off.',
  ])
  await call('senses.setPresence', { on: true })
  await report('porch', 'charge', 0.9)
  expect(await obstacles()).toEqual([])
})

test('a default counts as changed only while it differs from how it began', async () => {
  const { call } = await startSensing()
  for (const rule of (await call('senses.rules')).rules) {
    const off = await call('senses.setRule', { ...rule, isOn: false })
    const on = await call('senses.setRule', rule)
    expect([rule, off, on].map(({ isChanged }) => isChanged)).toEqual([false, true, false])
  }
})
