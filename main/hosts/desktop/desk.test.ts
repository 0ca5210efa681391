import { EventEmitter } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'
import { senseDesk } from './desk.ts'

test('a locked screen is away, and a system that cannot tell reports nothing', async () => {
  const { call, runtime } = await startHousehold()
  const system = { state: 'unknown', getSystemIdleTime: () => 3 }
  const power = Object.assign(new EventEmitter(), system, {
    getSystemIdleState: () => system.state,
  })
  const sent = []
  const send = (method, input) =>
    sent[sent.push(runtime().call(runtime().owner(), method, input)) - 1]
  onTestFinished(senseDesk(power, send))
  await call('senses.setPresence', { on: true })

  async function attendedWhen(state) {
    system.state = state
    power.emit('lock-screen')
    await Promise.all(sent)
    return (await call('senses.read')).fields.attended.value
  }
  expect(await attendedWhen('unknown')).toBeNull()
  expect(await attendedWhen('active')).toBe(1)
  expect(await attendedWhen('locked')).toBe(0)
})
