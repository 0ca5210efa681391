import { expect, onTestFinished, test } from 'vitest'
import { httpCalls } from '../../../e2e/support/croft-process.ts'
import { followEvents } from '../../../e2e/support/event-log.ts'
import { startHousehold } from '../../../e2e/support/household.ts'
import { startServer } from './index.ts'

test("the owner's first passcode ends all that acted as them, and only signing in needs no token", async () => {
  const house = await startHousehold()
  const server = await startServer(house.runtime(), [0])
  onTestFinished(server.close)
  const holding = (token) => httpCalls(server.url, token)
  const codeOf = async (token, method, input) =>
    (await holding(token).post(method, input)).error?.code
  const newLinkCode = async () => (await holding(server.token).call('link')).link.split('=')[1]

  await house.call('people.add', { name: 'Zoë', role: 'child' })
  const { token } = await holding(server.token).call('token')
  const unspent = await newLinkCode()
  const streams = await Promise.all(
    [token, server.token].map((token) => followEvents({ ...server, token })),
  )

  const reply = Promise.withResolvers()
  house.model.script({ text: 'A secret', hold: reply.promise })
  const talk = await house.talkTo()
  const waiting = codeOf(token, 'conversations.send', { id: talk.id, text: 'Hello', wait: true })
  await house.model.received(1)

  const renewed = await holding(token).call('people.setPasscode', { passcode: 'sesame' })
  expect(await waiting).toBe('unauthorized')
  expect(await Promise.all(streams.map(({ ended }) => ended))).toEqual(['ended', 'ended'])
  reply.resolve()
  expect(await holding(renewed.token).call('conversations.wait', { id: talk.id })).toMatchObject({
    state: 'done',
  })

  for (const ended of [token, server.token, undefined]) {
    for (const method of ['home.status', 'people.list', 'window'])
      expect(await codeOf(ended, method)).toBe('unauthorized')
    expect(await codeOf(ended, 'people.signIn', { name: 'Zoë' })).toBe('unauthorized')
  }
  expect(await codeOf(undefined, 'session', { code: unspent })).toBe('unauthorized')
  for (const asking of [server.token, renewed.token])
    expect(await holding(asking).call('token')).toEqual({})

  const signedIn = await holding().call('people.signIn', { name: 'Ada', passcode: 'sesame' })
  expect((await holding(signedIn.token).call('people.me')).role).toBe('owner')

  const window = await holding().call('session', { code: await newLinkCode() })
  expect(await codeOf(window.token, 'people.signIn', { name: 'Zoë' })).toBeUndefined()
  expect(await codeOf(window.token, 'people.signIn', { name: 'Ada' })).toBe('unauthorized')
})
