import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { createUnderWay } from './under-way.ts'

test('idle waits for work that other work starts', async () => {
  const underWay = createUnderWay()
  const ended: string[] = []
  const second = () => setImmediate().then(() => ended.push('second'))
  void underWay.track(setImmediate().then(() => void underWay.track(second())))
  expect(underWay.isEmpty()).toBe(false)

  await underWay.idle()
  expect(ended).toEqual(['second'])
  expect(underWay.isEmpty()).toBe(true)
})

test('a failure reaches whoever started the work, and not whoever waits for idle', async () => {
  const underWay = createUnderWay()
  const failing = underWay.track(Promise.reject(new Error('No room.')))

  await expect(underWay.idle()).resolves.toBeUndefined()
  await expect(failing).rejects.toThrow('No room.')
})
