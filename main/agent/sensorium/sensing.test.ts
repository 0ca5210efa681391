import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { startSensing } from '../../../e2e/support/sensing.ts'
import { fieldNames } from '../../contract/index.ts'
import { startServer } from '../../hosts/server/index.ts'
import { chronologyBounds } from './chronology.ts'

const rest = [0, 0, 0, 0, 0, 0]
async function statusOf(url, token, method, input) {
  const request = {
    method: 'POST',
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(input),
  }
  return (await fetch(`${url}/api/${method}`, request)).status
}

const kinds = (entries) => entries.map(({ kind }) => kind)

test('every field is listed, what is lacking is absent with its reason, and reading changes nothing', async () => {
  const { call, source } = await startSensing({ load: 0, battery: 'It has no battery.' })
  const { fields } = await call('senses.read')

  expect(Object.keys(fields)).toEqual(fieldNames)
  expect(fields.load).toMatchObject({ value: 0, confidence: 0.9, sources: ['computer/load'] })
  expect(fields.charge).toMatchObject({ value: null, sources: [], why: 'It has no battery.' })
  expect(fieldNames.filter((field) => fields[field].isAbsent)).toEqual(['charge', 'charging'])
  expect(await source('computer/battery')).toMatchObject({ health: 'absent' })
  expect((await call('senses.read')).fields).toEqual(fields)
})

test('a belief decays, outlasts a restart, and loses a source that is removed', async () => {
  const { report, belief, machine, restart, call } = await startSensing()
  await report('porch', 'light', 0.6)
  await report('hall', 'light', 0.1)
  await restart()
  await machine.pass(120_000)

  expect(await belief('light')).toMatchObject({
    value: 0.6,
    confidence: expect.closeTo((0.7 * 0.3) / 2),
    conflicts: [{ source: 'hall', value: 0.1 }],
    ageSeconds: 120,
  })
  await call('senses.removeSource', { name: 'porch' })
  await machine.pass(121_000)
  expect(await belief('light')).toMatchObject({ value: 0.1, sources: ['hall'], isStale: true })
})

test('bad readings are refused by name, and poison nothing', async () => {
  const { report, call, machine, source } = await startSensing()
  await call('senses.setPresence', { on: true })
  const now = machine.now().getTime()
  await report('porch', 'light', 0.5)
  await call('senses.frames', { source: 'porch', frames: [rest, rest] })
  const before = await call('senses.read')

  const frames = (more) => () => call('senses.frames', { source: 'porch', frames: [rest], ...more })
  const attempts = [
    ...[NaN, Infinity, -0.1, 1.1, '0.5', null, true, [0.5]].map(
      (value) => () => report('porch', 'light', value),
    ),
    ...['mood', '__proto__', 'grip'].map((field) => () => report('porch', field, 0.5)),
    () => report('porch', 'network', 'pigeon'),
    () => report('porch', 'usb', 1.5),
    () => report('computer/disk', 'disk', 0.1),
    () => report(undefined, 'light', 0.1),
    () => report('porch', 'light', 0.9, { at: now + 60_000 }),
    () => report('porch', 'light', 0.9, { at: now - 1 }),
    ...[now / 1000, 5000, '2000-01-01T00:00:00Z'].flatMap((at) => [
      () => report('porch', 'thermal', 0.9, { at }),
      frames({ source: 'new', at }),
    ]),
    () => report('new', 'light', 7),
    frames({ frames: [[1, 2, 3]] }),
    frames({ frames: [[NaN, 0, 0, 0, 0, 0]] }),
    frames({ at: now + 60_000 }),
    frames({ at: now - 10 }),
  ]
  for (const attempt of attempts)
    await expect(attempt()).rejects.toMatchObject({ code: 'invalid_input' })

  expect(await call('senses.read')).toEqual(before)
  expect(await source('porch')).toMatchObject({ problem: expect.stringContaining('older than') })
  expect(await source('new')).toBeUndefined()
})

test('a flood is refused past the stated rate, for that source alone', async () => {
  const { report, machine, call } = await startSensing()
  const flood = await Promise.allSettled(
    Array.from({ length: 250 }, () => report('hub', 'light', 0.5)),
  )
  expect(flood.filter(({ reason }) => reason?.code === 'too_fast')).toHaveLength(50)
  await report('porch', 'light', 0.5)
  await machine.pass(1000)
  await report('hub', 'light', 0.5)

  await call('senses.setPresence', { on: true })
  const burst = () => call('senses.frames', { source: 'hub', frames: Array(1000).fill(rest) })
  for (let sent = 0; sent < 3; sent++) await burst()
  await expect(burst()).rejects.toMatchObject({ code: 'too_fast' })
})

test('a source is unknown, live, silent once and recovered, and one that never speaks is absent', async () => {
  const { report, machine, source, noted, call } = await startSensing()
  const healths = async () => [(await source('porch')).health, (await source('shed')).health]
  for (const name of ['porch', 'shed']) await call('senses.addSource', { name })
  expect(await healths()).toEqual(['unknown', 'unknown'])

  await report('porch', 'light', 0)
  await machine.pass(90_000)
  expect(await healths()).toEqual(['live', 'unknown'])
  await machine.pass(211_000)
  expect(await healths()).toEqual(['silent', 'absent'])
  await report('porch', 'light', 0)

  const entries = await noted()
  expect(kinds(entries)).toEqual(['silent', 'recovered'])
  expect((await call('senses.evidence', { id: entries[0].id })).evidence).toMatchObject([
    { source: 'porch', value: 0 },
  ])
})

test('a probe that hangs goes silent, its late answer is dropped, and one that fails says why', async () => {
  const late = Promise.withResolvers()
  const { machine, source, belief, noted } = await startSensing({
    load: () => late.promise,
    memory: () => Promise.reject(new Error('no /proc')),
    disk: NaN,
  })
  expect(await source('computer/load')).toMatchObject({ health: 'silent' })
  expect((await belief('memory')).why).toContain('no /proc')
  expect(await belief('disk')).toMatchObject({
    value: null,
    why: expect.stringContaining('not NaN'),
  })

  late.resolve(0.9)
  machine.readings.load = 0.2
  await machine.pass(1000)
  expect((await belief('load')).value).toBeNull()
  await machine.pass(11_000)
  expect((await belief('load')).value).toBe(0.2)
  expect(kinds(await noted())).toEqual(['silent', 'recovered'])
})

test.for([10_000, 8 * 3_600_000, -3_600_000])(
  'a jump of %i ms fakes no trend and no silence',
  async (jump) => {
    const { report, machine, belief, noted } = await startSensing()
    await report('ups', 'charge', 1)
    await machine.pass(2000)
    machine.jump(jump)
    await machine.pass(1000)
    await report('ups', 'charge', 0.5)

    expect(await belief('charge')).toMatchObject({ value: 0.5, trend: null, ageSeconds: 0 })
    expect(kinds(await noted())).toEqual(['clock'])
  },
)

test('presence is off until switched on, is one person’s alone, and is erased', async () => {
  const { report, call, belief, noted, addPerson, machine, restart } = await startSensing()
  const ben = await addPerson('Ben')
  await ben.call('senses.setPresence', { on: true })
  await expect(report('watch', 'motion', 0.1)).rejects.toMatchObject({ code: 'forbidden' })
  expect(await call('senses.desk', { idleSeconds: 0 })).toEqual({ isKept: false })

  await call('senses.setPresence', { on: true })
  await report('watch', 'motion', 0.1)
  await machine.pass(1000)
  await report('watch', 'motion', 0.9)
  await report('watch', 'light', 0.9)
  expect(kinds(await noted())).toEqual(['trend'])
  expect([(await belief('motion', ben.call)).value, await noted(ben.call)]).toEqual([null, []])
  expect((await belief('light', ben.call)).sources).toEqual(["Ada's device"])

  await call('senses.setPresence', { on: false })
  await restart()
  await call('senses.setPresence', { on: true })
  expect([(await belief('motion')).value, await noted()]).toEqual([null, []])
})

test('a person who is removed leaves no reading behind', async () => {
  const { addPerson, call, belief, noted, home, restart } = await startSensing()
  const ben = await addPerson('Ben')
  await ben.call('senses.report', { source: 'marzipan', field: 'thermal', value: 0.79 })
  await call('people.remove', { name: 'Ben' })
  await restart()

  expect((await belief('thermal')).value).toBeNull()
  expect(await noted()).toMatchObject([{ kind: 'nears', hasEvidence: false }])
  expect(readFileSync(home.database, 'latin1')).not.toContain('marzipan')
})

test("a source's token reports as itself, on either port, and can do nothing else", async () => {
  const { call, runtime, belief } = await startSensing()
  const server = await startServer(runtime(), [0])
  onTestFinished(() => server.close())
  const { token } = await call('senses.addSource', { name: 'porch' })
  const { urls } = await call('senses.listen', { on: { address: '127.0.0.1', port: 0 } })
  const light = { field: 'light', value: 0.4 }

  for (const url of [server.url, urls[0]]) {
    const status = async (method, input = {}, bearer = token) =>
      await statusOf(url, bearer, method, input)
    expect(await status('senses.report', light)).toBe(200)
    expect(await status('senses.report', { ...light, source: 'hall' })).toBe(403)
    expect(await status('senses.report', { ...light, more: 'x'.repeat(300_000) })).toBe(413)
    expect(await status('senses.report', light, `${token}0`)).toBe(401)
    for (const method of [
      'senses.read',
      'notes.list',
      'senses.addSource',
      'people.signIn',
      'link',
      'token',
      'window',
    ])
      expect([401, 403], method).toContain(await status(method))
    for (const path of ['/api/events', '/mcp'])
      expect([401, 404]).toContain(
        (await fetch(url + path, { headers: { Authorization: `Bearer ${token}` } })).status,
      )
  }
  expect((await belief('light')).sources).toEqual(['porch'])
  expect(await statusOf(urls[0], server.token, 'senses.report', { ...light, source: 'a' })).toBe(
    401,
  )

  await call('senses.removeSource', { name: 'porch' })
  expect(await statusOf(urls[0], token, 'senses.report', light)).toBe(401)
  await call('senses.listen', { on: null })
  await expect(fetch(urls[0])).rejects.toThrow('fetch failed')
})

test('a replay is labelled, and touches no belief and no rule', async () => {
  const { call, noted, notices, belief, machine, report } = await startSensing()
  await call('senses.setRule', { when: { kind: 'squeeze' }, action: { kind: 'notify' } })
  expect(await call('senses.replay')).toEqual({ name: 'Example', share: 0, isPlaying: true })
  await machine.pass(4000)
  expect(await call('senses.grip', { replay: true })).toMatchObject({
    state: 'vetoed',
    last: { peak: 2990 },
  })
  expect((await noted()).filter(({ field }) => field === 'grip')).toMatchObject([
    { kind: 'squeeze', replay: 'Example' },
    { kind: 'release', replay: 'Example' },
  ])
  expect([(await belief('light')).value, await notices()]).toEqual([null, []])

  await report('porch', 'light', 0.3)
  const { trace } = await call('senses.trace')
  await call('senses.replay', {
    trace: `\ufeff${trace.replaceAll('\n', '\r\n')}\r\n`,
    atOnce: true,
  })
  expect((await call('senses.read', { replay: true })).fields.light).toMatchObject({
    value: 0.3,
    sources: ['porch'],
  })

  const older = trace.replace('2030', '2029')
  for (const bad of ['{', '[]', trace.replace('0.3', '3'), older])
    await expect(call('senses.replay', { trace: trace + bad })).rejects.toThrow(
      'Line 2 of the trace',
    )
})

test("the manual's example trace plays", async () => {
  const { call } = await startSensing()
  const [, trace] = /```jsonl\n([^`]+)```/.exec(readFileSync('docs/sources.md', 'utf8'))
  await call('senses.replay', { trace, atOnce: true })
  expect((await call('senses.grip', { replay: true })).last).toMatchObject({ peak: 2990 })
})

test('the chronology is bounded, and restless trends do not push out the rest', async () => {
  const { report, machine, call } = await startSensing()
  await report('ups', 'thermal', 0.75)
  for (let step = 0; step < chronologyBounds.minor + 20; step++) {
    await report('ups', 'light', step % 2)
    await machine.pass(1000)
  }
  const first = await call('senses.chronology', { limit: 500 })
  const second = await call('senses.chronology', { cursor: first.next })
  expect([first.entries.length, kinds(second.entries)]).toEqual([500, ['nears']])
})
