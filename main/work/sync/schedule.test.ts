import { expect, onTestFinished, test, vi } from 'vitest'
import { createSchedule } from './schedule.ts'

test('a write is sent soon, a failure backs off, and writes do not cut the wait short', () => {
  vi.useFakeTimers({ now: 0 })
  onTestFinished(() => void vi.useRealTimers())
  const seconds: number[] = []
  const outcomes = [true, false, false, true]
  const schedule = createSchedule((vaultId) => {
    seconds.push(Date.now() / 1000)
    schedule.after(vaultId, outcomes.shift() ?? true)
  })

  schedule.start([1])
  for (let writes = 0; writes < 2; writes++) {
    vi.advanceTimersByTime(10_000)
    schedule.soon(1)
  }
  vi.advanceTimersByTime(240_000)
  schedule.stop()
  vi.advanceTimersByTime(600_000)
  expect(seconds).toEqual([3, 13, 28, 58, 238])
})
