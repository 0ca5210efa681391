import { expect, test } from 'vitest'
import { whyNotFiring } from './policy.ts'

const day = 24 * 60 * 60 * 1000
const version = { hash: 'one', number: 1 }
const newest = { version, instrument: 'ruler', at: 0, occasion: 'earlier' }
const usual = { isAsked: false, hasFired: false, instrument: 'ruler', newest, now: day }

const fires = (check, circumstances = {}, path = '') =>
  whyNotFiring(
    { id: 'check', ...check },
    { version, occasion: 'run', path },
    { ...usual, ...circumstances },
  ) === undefined

test('always fires, and manual only when asked', () => {
  expect(fires({ policy: 'always' })).toBe(true)
  expect(fires({ policy: 'manual' })).toBe(false)
  expect(fires({ policy: 'manual' }, { isAsked: true })).toBe(true)
})

test('on_change rests until something has changed, and then sees the whole run', () => {
  const check = { policy: 'on_change' }

  expect(fires(check, { now: 7 * day })).toBe(false)
  expect(fires(check, { now: 7 * day + 1 })).toBe(true)
  expect(fires({ ...check, freshnessDays: 0.5 })).toBe(true)
  expect(fires(check, { newest: undefined })).toBe(true)
  expect(fires(check, { newest: { ...newest, version: { hash: 'two', number: 2 } } })).toBe(true)
  expect(fires(check, { instrument: 'another ruler' })).toBe(true)
  expect(fires(check, { hasFired: true })).toBe(true)
})

test('a sample is about its rate, and the same each time', () => {
  const paths = Array.from({ length: 2000 }, (_, index) => `each[${index}]/say`)
  const sample = (sampleRate) =>
    paths.filter((path) => fires({ policy: 'sample', sampleRate }, {}, path))

  expect(sample(0.25).length / paths.length).toBeCloseTo(0.25, 1)
  expect(sample(0.25)).toEqual(sample(0.25))
  expect(sample(1)).toEqual(paths)
})
