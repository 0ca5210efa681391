import { expect, test } from 'vitest'
import { startSensing } from '../../../../e2e/support/sensing.ts'

test("an agent's looking and writing are marked as its own, and raise no confidence", async () => {
  const { use, report, machine, belief, noted, as } = await startSensing({
    battery: 'It has none.',
  })
  await report('porch', 'light', 0.6)
  await machine.pass(120_000)
  const before = await belief('light')

  const { text } = await use('body', { action: 'read' })
  expect(text).toContain('light: 60% (confidence 0.35, 2 min old')
  expect(text).toContain('charge: absent. It has none.')
  expect(text).toContain('"porch" is silent')
  await use('body', { action: 'note', field: 'light', text: 'It is surely bright.' })
  await expect(
    as('Fern')('senses.report', { source: 'me', field: 'light', value: 0.6 }),
  ).rejects.toMatchObject({ code: 'forbidden' })

  expect(await belief('light')).toEqual(before)
  expect((await noted()).slice(-2)).toMatchObject([
    { kind: 'look', agent: 'Fern' },
    { kind: 'note', agent: 'Fern' },
  ])
  expect((await use('body', { action: 'chronology' })).text).toContain(
    '[by "Fern", not evidence] It is surely',
  )
})

test("an act follows the owner's policy, and says when the platform cannot", async () => {
  const { use, call, inbox, machine, set, home } = await startSensing()
  await set({ approvals: 'workspace' })
  const { talk } = await use('body', { action: 'eject', drive: 'photos' })
  const [item] = await inbox()
  expect([item, machine.done]).toMatchObject([{ title: 'Fern wants to eject "Photos"' }, []])
  expect(item.grants ?? []).toEqual([])
  await call('inbox.answer', { id: item.id, answer: 'allow' })
  await talk.wait()

  await call('senses.setPolicy', { act: 'keep_awake', policy: 'allow' })
  await call('senses.setPolicy', { act: 'suspend', policy: 'never' })
  machine.hands.lacking.screen_off = 'It has no screen.'
  machine.hands.mounted.push({ device: '/dev/fake2', label: 'Home', mount: home.root })
  await use('body', { action: 'keep_awake', minutes: '45' })
  const refusals = [
    { action: 'suspend' },
    { action: 'screen_off' },
    { action: 'eject', drive: 'Home' },
    { action: 'eject', drive: '/dev/sda' },
  ]
  const codes = []
  for (const input of refusals) codes.push((await use('body', input)).error.code)

  expect(codes).toEqual(['denied', 'unsupported', 'fenced', 'not_found'])
  expect(machine.done).toEqual([
    ['eject', machine.hands.mounted[0]],
    ['keepAwake', 45],
  ])
})

test('the atmosphere follows posture until it is chosen, and a wrong name changes nothing', async () => {
  const { use, call } = await startSensing()
  const atmosphere = () => call('atmosphere.read', { agent: 'Fern' })
  expect(await atmosphere()).toEqual({ posture: 'idle', palette: 'croft', isChosen: false })
  await use('body', { action: 'suspend' })
  expect(await atmosphere()).toMatchObject({ posture: 'listening', palette: 'tide' })

  await use('atmosphere', { palette: 'Ember' })
  expect((await use('atmosphere', { palette: 'neon' })).error.message).toContain('heather')
  expect(await atmosphere()).toMatchObject({ palette: 'ember', isChosen: true })
  await use('atmosphere', { palette: 'follow' })
  expect(await atmosphere()).toMatchObject({ palette: 'tide', isChosen: false })
})

test('energy is the generative share of the live tasks, which Croft writes through the door', async () => {
  const { write, read, call, runtime, git } = await startSensing()
  const energy = async () => (await call('felt.read', { agent: 'Fern' })).energy
  expect((await energy()).balance).toBeNull()

  await write('todos/poem.md', '---\nenergy: generative\n---\nWrite a poem.')
  await write('todos/bills.md', 'Pay the bills.')
  await runtime().idle()
  await write('todos/song.md', '---\nenergy: generative\nstatus: done\n---\nWrite a song.')
  await runtime().idle()

  expect(await energy()).toEqual({ balance: 0.5, generative: 1, consumptive: 1 })
  expect((await read('felt/energy.md')).text).toContain('balance: 0.50')
  expect(git('log', '--format=%an', '-1', '--', 'felt/energy.md')).toBe('Croft')
  expect(git('log', '--format=%s', '-1')).toContain('song')
})

test('pressure makes an agent yawn, and its mood is composed of what is known', async () => {
  const { call, talkTo, model } = await startSensing({}, { provider: { contextWindow: 16_000 } })
  const felt = () => call('felt.read', { agent: 'Fern' })
  expect(await felt()).toMatchObject({ pressure: null, mood: { word: null, ease: null } })

  model.always('Yes.')
  const talk = await talkTo()
  await talk.say('Hello.')
  const fresh = await felt()
  expect(fresh).toMatchObject({ mood: { word: 'at ease' }, atmosphere: { posture: 'idle' } })
  expect(fresh.mood.inputs.filter(({ burden }) => burden === null).map(({ name }) => name)).toEqual(
    ['Body', 'Chores'],
  )

  await talk.say('word '.repeat(9000))
  const full = await felt()
  expect(full.atmosphere.posture).toBe('yawning')
  expect(full.mood.ease).toBeLessThan(fresh.mood.ease)
})

test('a mood is slow: readings count for as long as they lasted, however many they are', async () => {
  const { call, report, machine } = await startSensing()
  const strain = async () => (await call('felt.read', { agent: 'Fern' })).mood.inputs[0].burden
  async function heat(value, times, everyMs) {
    for (let sent = 0; sent < times; sent++) {
      await report('case', 'thermal', value)
      await machine.pass(everyMs)
    }
  }

  await heat(0.8, 5, 1000)
  expect(await strain()).toBeNull()
  await heat(0.2, 20, 60_000)
  await heat(0.8, 60, 1000)
  expect(await strain()).toBeCloseTo(64 / 1264)
})
