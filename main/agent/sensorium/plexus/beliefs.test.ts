import fc from 'fast-check'
import { expect, test } from 'vitest'
import { confidenceAt, withEvidence } from './beliefs.ts'
import { agree, decay, disagree, isStale } from './confidence.ts'
import { isNear } from './known.ts'
import { nearnessOf } from './nearness.ts'
import { createPlexus } from './plexus.ts'
import { trendOf } from './trend.ts'

const holds = (...given) => fc.assert(fc.property(...given), { seed: 9, numRuns: 300 })
const unit = fc.double({ min: 0, max: 1, noNaN: true })
const weight = fc.double({ min: 0.01, max: 0.9, noNaN: true })
const said = (source, value, at = 0, field = 'light', weight = 0.7) => ({
  source,
  field,
  value,
  at,
  weight,
})
const believe = (...evidence) => evidence.reduce(withEvidence, undefined)

const histories = fc
  .array(fc.tuple(fc.constantFrom('a', 'b', 'c', 'd'), unit, fc.nat(100_000), weight), {
    minLength: 1,
    maxLength: 30,
  })
  .map((steps) => {
    let at = 0
    return steps.map(([source, value, wait, weight]) =>
      said(source, value, (at += wait), 'light', weight),
    )
  })

test.for(
  Object.entries({
    touch: 10,
    attended: 20,
    proximity: 30,
    grip: 30,
    motion: 60,
    light: 120,
    thermal: 120,
    charge: 300,
    usb_mode: 600,
    load: 30,
  }),
)('%s has its half-life, and is stale after two', ([field, seconds]) => {
  expect(decay(field, seconds * 1000)).toBe(0.5)
  expect([isStale(field, seconds * 2000), isStale(field, seconds * 2000 + 1)]).toEqual([
    false,
    true,
  ])
})

test('agreement never lowers and disagreement never raises, in whatever order they come', () => {
  holds(unit, unit, unit, (confidence, one, other) => {
    expect(agree(confidence, one)).toBeGreaterThanOrEqual(confidence)
    expect(agree(confidence, one)).toBeLessThanOrEqual(1)
    expect(disagree(confidence, one)).toBeLessThanOrEqual(confidence)
    expect(agree(agree(confidence, one), other)).toBeCloseTo(agree(agree(confidence, other), one))
  })
})

test('after any history a belief is something that a source said, short of certain, and only fades', () => {
  holds(histories, fc.nat(1e6), fc.nat(1e6), (history, sooner, more) => {
    const belief = believe(...history)
    const names = [...belief.supporters, ...belief.dissenters].map(({ source }) => source)
    const now = history.at(-1).at + sooner

    expect(history.map(({ value }) => value)).toContain(belief.value)
    expect(belief.confidence).toBeGreaterThan(0)
    expect(belief.confidence).toBeLessThan(1)
    expect(new Set(names).size).toBe(names.length)
    expect(confidenceAt(belief, now + more)).toBeLessThanOrEqual(confidenceAt(belief, now))
    expect(confidenceAt(belief, now + 120_000)).toBeCloseTo(confidenceAt(belief, now) / 2)
  })
})

test('a source that repeats itself is one witness', () => {
  holds(fc.array(fc.tuple(unit, fc.nat(5000)), { minLength: 1 }), weight, (steps, given) => {
    let at = 0
    const belief = believe(
      ...steps.map(([value, wait]) => said('a', value, (at += wait), 'light', given)),
    )
    expect(belief).toMatchObject({ confidence: given, value: steps.at(-1)[0], dissenters: [] })
  })
})

test('a second witness gives c + (1 − c)w, and a dissenter c(1 − w)', () => {
  holds(weight, weight, (first, second) => {
    const [one, other] = [said('a', 0.2, 0, 'light', first), said('b', 0.25, 0, 'light', second)]
    expect(believe(one, other).confidence).toBeCloseTo(first + (1 - first) * second)

    const against = believe(one, { ...other, value: 0.9, weight: Math.min(first, second) })
    expect(against).toMatchObject({ value: 0.2, dissenters: [{ source: 'b', value: 0.9 }] })
    expect(against.confidence).toBeCloseTo(first * (1 - Math.min(first, second)))
  })
})

test('a belief yields when it is outnumbered, or when its witness has faded', () => {
  const conflict = [
    said('a', 0.2),
    said('b', 0.9, 1000),
    said('a', 0.2, 2000),
    said('b', 0.9, 3000),
  ]
  expect(believe(...conflict).value).toBe(0.2)
  expect(believe(...conflict, said('c', 0.9, 4000)).value).toBe(0.9)
  expect(believe(...conflict, said('b', 0.9, 300_000))).toMatchObject({
    value: 0.9,
    confidence: 0.7,
    dissenters: [],
  })
})

test('a trend comes from one source over time, and persistence from staying the same', () => {
  const rate = (...evidence) => trendOf(believe(...evidence).perSecond)
  expect(rate(said('a', 0.1))).toBeNull()
  expect(rate(said('a', 0.1), said('b', 0.9, 1000))).toBeNull()
  expect(rate(said('a', 0.1), said('a', 0.9, 5))).toBeNull()
  expect(
    [0.119, 0.12, 0.35, 0.05].map((value) => rate(said('a', 0.1), said('a', value, 1000))),
  ).toEqual(['steady', 'rising', 'rising fast', 'falling'])

  const creeping = [0.1, 0.15, 0.19, 0.25].map((value, second) => said('a', value, second * 1000))
  expect(believe(...creeping.slice(0, 3)).settled.at).toBe(0)
  expect(believe(...creeping).settled.at).toBe(3000)
})

test('nearness joins distance and speed, and stays from 0 to 1', () => {
  expect(nearnessOf({ field: 'charge', value: 0.35, perSecond: null })).toBe(0.7)
  expect(nearnessOf({ field: 'thermal', value: 0.5, perSecond: 0.01 })).toBeCloseTo(0.4 + 0.5 * 0.6)
  expect(nearnessOf({ field: 'light', value: 1, perSecond: 1 })).toBeNull()

  holds(unit, unit, (value, speed) => {
    const at = (perSecond) => nearnessOf({ field: 'thermal', value, perSecond })
    expect(at(-speed)).toBe(at(null))
    expect(at(speed)).toBeGreaterThanOrEqual(at(null))
    expect(at(speed)).toBeLessThanOrEqual(1)
  })
})

test('each edge is noted once, however a reading trembles on the line', () => {
  const plexus = createPlexus()
  const noted = [0.6, 0.36, 0.35, 0.36, 0.35, 0.1, 0.6, 0.3].flatMap((value, step) =>
    plexus
      .take(said('a', value, step * 100_000, 'charge'))
      .map(({ kind }) => `${kind} at ${value}`),
  )
  expect(noted).toEqual(['nears at 0.35', 'nears at 0.3'])
})

test('"near" must hold for 700 ms, "far" counts at once, and 30 s on it is unknown', () => {
  const near = believe(said('a', 1, 0, 'proximity'))
  expect([699, 700, 30_000, 30_001].map((now) => isNear(near, now))).toEqual([
    false,
    true,
    true,
    undefined,
  ])
  expect(isNear(withEvidence(near, said('b', 0, 900, 'proximity')), 900)).toBe(false)
})
