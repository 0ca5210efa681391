import { expect, onTestFinished, test, vi } from 'vitest'
import { placesHolding, plantCanaries } from '../../../e2e/support/canaries.ts'
import { startHousehold } from '../../../e2e/support/household.ts'
import { unwrap } from '../../contract/index.ts'

const canary = 'qzx3f6h1y5b0'
const dayMs = 24 * 60 * 60_000

async function startVisit() {
  const time = { passedMs: 0 }
  const household = await startHousehold({ now: () => new Date(Date.now() + time.passedMs) })
  const gus = await household.addPerson('Gus', 'guest')
  await plantCanaries(household, gus, canary)

  return {
    ...household,
    gus,
    time,
    hasTraces: () => placesHolding(household.home.root, canary).length > 0,
    async signIn() {
      const { token } = await household.call('people.signIn', { name: 'Gus' })
      return async (method, input = {}) =>
        unwrap(await household.runtime().call(household.runtime().identify(token), method, input))
    },
  }
}

test('signing out erases the visit, and a sign-in meanwhile sees nothing old and loses nothing new', async () => {
  const { call, gus, addPerson, hasTraces, signIn, nextEvent } = await startVisit()
  await addPerson('Ben')
  await call('householdAgents.create', { name: 'Butler', forGuests: true })
  const before = await call('people.list')
  await call('children.setRules', { name: 'Gus', dailyTokens: 5000 })

  const begun = nextEvent('people.changed')
  const leaving = gus.call('people.signOut')
  await begun
  const again = await signIn()
  expect(await again('conversations.list')).toMatchObject({ conversations: [] })
  expect(await again('agents.list')).toMatchObject({ agents: [{ name: 'Butler' }] })
  const { voice } = await again('agents.create', { name: 'Moss' })
  await again('notes.append', { id: voice, text: 'The second visit.' })
  await leaving

  expect(hasTraces()).toBe(false)
  expect((await again('notes.read', { id: voice })).text).toContain('The second visit.')
  expect(await call('people.list')).toEqual(before)
  expect(await call('children.rules', { name: 'Gus' })).toMatchObject({ dailyTokens: 5000 })
})

test('a visit outlasts a short command, but not the start or the end of a long-lived Croft', async () => {
  const household = await startVisit()
  await household.restart()
  expect(household.hasTraces()).toBe(true)

  household.runtime().startUpkeep()
  await expect(household.gus.call('people.me')).rejects.toMatchObject({ code: 'unauthorized' })
  await plantCanaries(household, { call: await household.signIn() }, canary)
  await household.restart(() => expect(household.hasTraces()).toBe(false))
})

test('a visit ends when its last token has expired', async () => {
  const { time, signIn, restart, hasTraces } = await startVisit()
  time.passedMs = dayMs / 2
  await signIn()

  time.passedMs = dayMs + 1000
  await restart()
  expect(hasTraces()).toBe(true)

  time.passedMs = 2 * dayMs
  await restart()
  expect(hasTraces()).toBe(false)
})

test('the next guest does not revive a visit that has expired', async () => {
  const { time, signIn } = await startVisit()
  time.passedMs = 2 * dayMs

  const asGus = await signIn()
  expect((await asGus('conversations.list')).conversations).toEqual([])
})

test('a running Croft notices that by itself', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => void vi.useRealTimers())
  const { runtime, time, signIn, call } = await startVisit()
  runtime().startUpkeep()
  await signIn()

  vi.advanceTimersByTime(60_000)
  expect((await call('visits.list')).visits).toHaveLength(1)
  time.passedMs = 2 * dayMs
  vi.advanceTimersByTime(60_000)
  expect((await call('visits.list')).visits).toEqual([])
})

test('what an adult keeps stays the guest’s own, until it is erased', async () => {
  const household = await startVisit()
  const { call, gus, addPerson, hasTraces, signIn } = household
  const ben = await addPerson('Ben', 'adult', 'open sesame')
  const forbidden = { code: 'forbidden' }

  await expect(gus.call('visits.keep', { name: 'Gus' })).rejects.toMatchObject(forbidden)
  const guessing = gus.call('people.keepVisit', { adult: { name: 'Ben', passcode: 'wrong' } })
  await expect(guessing).rejects.toMatchObject(forbidden)
  await call('visits.keep', { name: 'gus' })
  expect(await gus.call('people.visit')).toMatchObject({ visit: { kept: { by: 'Ada' } } })
  expect(await gus.call('people.keepVisit', { adult: null })).toMatchObject({ kept: null })
  await expect(call('visits.erase', { name: 'Ben' })).rejects.toMatchObject({ code: 'not_found' })

  const adult = { name: 'Ben', passcode: 'open sesame' }
  expect(await gus.call('people.keepVisit', { adult })).toMatchObject({ kept: { by: 'Ben' } })
  await gus.call('people.signOut')
  household.runtime().startUpkeep()
  await household.restart()
  expect((await ben.call('notes.search', { query: canary })).hits).toEqual([])
  expect((await (await signIn())('notes.search', { query: canary })).hits).toHaveLength(1)

  await call('people.remove', { name: 'Ben' })
  expect((await call('visits.list')).visits).toMatchObject([{ name: 'Gus', kept: { by: null } }])
  await call('visits.erase', { name: 'Gus' })
  expect(hasTraces()).toBe(false)
})
