import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../../../e2e/support/household.ts'
import { systemClock } from '../../../base/clock.ts'
import { openFoundation } from '../../../base/foundation.ts'
import { homeAt } from '../../../base/home/index.ts'
import { CroftError } from '../../../contract/index.ts'
import { createPasses } from './passes.ts'

function startPasses(perform) {
  const foundation = openFoundation(homeAt(scratchFolder()), systemClock)
  onTestFinished(() => foundation.store.close())
  // These passes are of no real run.
  foundation.store.exec('PRAGMA foreign_keys = OFF')

  const passes = createPasses(foundation, async (...order) => {
    await perform(...order)
    return () => {}
  })
  const settled = []
  passes.onSettled((runId) => settled.push(runId))
  passes.work(new AbortController().signal)
  return {
    passes,
    settled,
    request: (runId, isAsked = false) => passes.request({ runId, isAsked }),
  }
}

test('a run has one pass at a time, few run at once, and each settles once', async () => {
  const underWay = new Set()
  const asked = []
  let most = 0
  const { passes, settled, request } = startPasses(async ({ runId, isAsked }) => {
    expect(underWay).not.toContain(runId)
    most = Math.max(most, underWay.add(runId).size)
    if (runId === 'a') asked.push(isAsked)
    await new Promise(setImmediate)
    underWay.delete(runId)
  })

  for (const runId of 'abcdefg') request(runId)
  request('a', true)
  await passes.settled('a')
  expect(asked).toEqual([false, true])

  await passes.idle()
  expect([most, settled.sort().join('')]).toEqual([4, 'abcdefg'])
})

test('a pass that breaks is failed with its error, until it is asked for again', async () => {
  const { passes, settled, request } = startPasses(({ isAsked }) => {
    if (!isAsked) throw new CroftError('home_damaged', 'The log cannot be read.')
  })

  request('a')
  await passes.settled('a')
  expect(passes.stateOf('a')).toMatchObject({ state: 'failed', error: { code: 'home_damaged' } })
  expect(settled).toEqual(['a'])

  request('a', true)
  await passes.settled('a')
  expect(passes.stateOf('a')).toEqual({ state: 'settled' })
})
