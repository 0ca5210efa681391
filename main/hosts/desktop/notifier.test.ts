import { expect, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'
import { createNotifier } from './notifier.ts'

const discreet = { title: 'Croft', body: 'Something new is waiting. Unlock to see it.' }

async function startNotifying() {
  const household = await startHousehold()
  const { runtime, model, call } = household
  const desk = { isInFront: false, isScreenLocked: false, isSignedIn: true }
  const shown = []
  const notifier = createNotifier({
    call: (method, input) =>
      runtime().call(desk.isSignedIn ? runtime().owner() : { atWindow: true }, method, input),
    show: (notification) => shown.push(notification),
    isInFront: () => desk.isInFront,
    isScreenLocked: () => desk.isScreenLocked,
    onFailure: (error) => shown.push(error),
    pause: async () => {},
  })
  runtime().subscribe(runtime().owner(), (event) => desk.isSignedIn && notifier.hear(event))

  async function news() {
    await notifier.lookIfLocked()
    return shown.splice(0)
  }

  return {
    ...household,
    desk,
    notifier,
    news,
    setSignedIn(isSignedIn) {
      desk.isSignedIn = isSignedIn
      notifier.setSignedIn(isSignedIn)
      return news()
    },
    async ask(file_path) {
      model.script({ calls: [{ name: 'Write', input: { file_path, content: 'milk' } }] })
      const { id } = await call('conversations.create', { agent: 'Fern' })
      await call('conversations.send', { id, text: 'Save it', wait: true })
      return news()
    },
  }
}

test('a new question is told once, unless the window is in front or it is being kept', async () => {
  const { ask, setSignedIn, desk, call, notifier, news } = await startNotifying()
  await ask('old.txt')
  expect(await setSignedIn(true)).toEqual([])

  expect(await ask('list.txt')).toEqual([
    { title: 'Fern asks', body: expect.stringContaining('list.txt'), command: 'go.inbox' },
  ])
  notifier.hear({ type: 'inbox.changed' })
  expect(await news()).toEqual([])

  desk.isInFront = true
  expect(await ask('seen.txt')).toEqual([])

  desk.isInFront = false
  await call('senses.setPresence', { on: true })
  await call('senses.desk', { idleSeconds: 600 })
  expect(await ask('kept.txt')).toEqual([])
  await call('senses.desk', { idleSeconds: 1 })
  expect(await news()).toEqual([
    { title: 'Croft', body: '1 question waited for you in the inbox.' },
  ])
})

test('a notice is told while the window is not in front, and namelessly behind a locked screen', async () => {
  const { desk, notifier, news, ask, setSignedIn } = await startNotifying()
  await setSignedIn(true)
  const notice = () => (
    notifier.hear({ type: 'notice.shown', from: 'Fern', text: 'Done.' }),
    news()
  )

  expect(await notice()).toEqual([{ title: 'Fern', body: 'Done.' }])
  desk.isInFront = true
  expect(await notice()).toEqual([])
  desk.isScreenLocked = true
  expect([await notice(), await ask('secret.txt')]).toEqual([[discreet], [discreet]])
})

test('a locked Croft tells only that something is new, and not what is being kept', async () => {
  const { ask, setSignedIn, news, call, addPerson, runtime } = await startNotifying()
  await ask('old.txt')
  expect(await setSignedIn(false)).toEqual([])
  expect(await ask('secret.txt')).toEqual([discreet])
  expect(await news()).toEqual([])

  const ben = await addPerson('Ben')
  expect(await ben.call('notices.latest')).toEqual({ at: null })
  const fromAfar = await runtime().call({ atWindow: false }, 'notices.latest', {})
  expect(fromAfar.error.code).toBe('unauthorized')

  await call('senses.setPresence', { on: true })
  expect(await ask('kept.txt')).toEqual([])
})
