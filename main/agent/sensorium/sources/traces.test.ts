import { expect, test } from 'vitest'
import { startSensing } from '../../../../e2e/support/sensing.ts'

test("a saved trace plays as it was sensed, with each source's quality and calibration", async () => {
  const { call, report, machine } = await startSensing()
  await call('senses.setPresence', { on: true })
  await report('shed', 'thermal', 0.2)
  machine.jump(2 * 86_400_000)
  await machine.pass(1000)
  await report('porch', 'light', 0.3, { quality: 0.5 })
  const frames = [0, 3000, 3000, 0].map((force) => [force, 0, 0, 0, 0, 0])
  await call('senses.frames', { source: 'phone', frames, sensitivity: [1, 1, 1, 1, 1, 1] })

  await call('senses.replay', { ...(await call('senses.trace')), atOnce: true })

  const replayed = await call('senses.grip', { replay: true })
  expect(replayed.last).toMatchObject({ peak: 3000 })
  expect(replayed).toEqual(await call('senses.grip'))
  expect((await call('senses.read', { replay: true })).fields).toMatchObject({
    light: { value: 0.3, confidence: expect.closeTo(0.35) },
    thermal: { value: null },
  })
})
