import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createEventLog } from '../../../e2e/support/event-log.ts'
import { scratchFolder } from '../../../e2e/support/household.ts'
import { homeAt } from '../../base/home/index.ts'
import { unwrap } from '../../contract/index.ts'
import { connect } from '../connection/index.ts'
import { createPersonAtWindow, lockWhenLeft } from './person-at-window.ts'

test.each(['owns the home', 'is attached to its owner'])(
  'a window that %s follows its person, and locks',
  async (how) => {
    const options = { home: homeAt(join(scratchFolder(), 'home')), stay: 'passing', create: true }
    const owner = connect(options)
    onTestFinished(owner.close)
    await owner.settle(0)
    const connection = how === 'owns the home' ? owner : connect(options)
    onTestFinished(connection.close)

    // This page never answers, so the lock is the main process's own.
    const page = createEventLog()
    const window = createPersonAtWindow({ connection, send: page.add, grace: async () => {} })
    const call = async (method, input = {}) => unwrap(await window.call(method, input))
    const power = Object.assign(new EventEmitter(), { getSystemIdleState: () => 'active' })
    const frame = new EventEmitter()
    const locks = []
    lockWhenLeft(power, frame, async () => void locks.push(window.lock()))
    const refusals = () => page.events.filter(({ error }) => error?.code === 'unauthorized')

    await call('home.setUp', { name: 'Ada' })
    power.emit('suspend')
    for (const defaultPrevented of [true, false]) frame.emit('close', { defaultPrevented })
    expect(await Promise.all(locks)).toHaveLength(2)
    await call('people.add', { name: 'Zoë', role: 'child' })

    const [renewed, me] = await Promise.all([
      call('people.setPasscode', { passcode: 'sesame' }),
      call('people.me'),
    ])
    expect(renewed).toEqual({ token: '', recoveryCode: expect.any(String) })
    expect(me).toMatchObject({ name: 'Ada', hasPasscode: true })
    await call('agents.create', { name: 'Fern' })
    await page.seen({ type: 'agents.changed' })
    expect(refusals()).toEqual([])

    power.emit('lock-screen')
    await Promise.all(locks)
    expect(page.events).toContainEqual({ type: 'window.command', command: 'person.lock' })
    expect(refusals()).toHaveLength(1)
    await expect(call('agents.list')).rejects.toMatchObject({ code: 'unauthorized' })

    await call('people.signIn', { name: 'Zoë' })
    expect((await call('agents.list')).agents).toEqual([])
  },
)

test('a locked screen that is never announced locks the window too', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  let state = 'idle'
  const power = Object.assign(new EventEmitter(), { getSystemIdleState: () => state })
  const lock = vi.fn(async () => {})
  lockWhenLeft(power, new EventEmitter(), lock)

  vi.advanceTimersByTime(10_000)
  expect(lock).not.toHaveBeenCalled()
  state = 'locked'
  vi.advanceTimersByTime(2000)
  expect(lock).toHaveBeenCalledOnce()
})
