import { expect, test } from 'vitest'
import { fuzz } from './support/fuzz/index.ts'

test('every parser answers mutated input with a result or a named refusal', async () => {
  const results = await fuzz({ seed: 1, cases: 30, longest: 10_000 })

  expect(results.filter(({ outcome }) => outcome === 'fault')).toEqual([])
  // A parser that refused everything would have been tested only at its first line.
  const parsersOf = (some) => [...new Set(some.map(({ target }) => target))]
  expect(parsersOf(results.filter(({ outcome }) => outcome === 'read'))).toEqual(parsersOf(results))
})
