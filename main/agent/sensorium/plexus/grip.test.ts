import { expect, test } from 'vitest'
import { factorySensitivity as sensitivity } from './grip.ts'
import { createPlexus } from './plexus.ts'

// A Pixel 3's figures, as the Souveraine project published them.
const rest = [-83895, -106819, 332551, 232579, 152033, 58113]
const deflections = [2990, 2775, 2861, 2649, 2927, 2502, 2856]

const deflected = (deflection) =>
  rest.map((level, gauge) => Math.round(level + deflection / sensitivity[gauge]))
const ramp = (from, to, frames) =>
  Array.from({ length: frames }, (_, at) => from + ((to - from) * (at + 1)) / frames)
const squeeze = (peak) => [
  ...ramp(0, 0, 100),
  ...ramp(0, peak, 20),
  ...ramp(peak, peak, 30),
  ...ramp(peak, 0, 10),
]

function play(levels, plexus = createPlexus(), from = 0) {
  const frames = levels.map((level, at) => ({
    at: from + at * 10,
    raw: deflected(level),
    sensitivity,
  }))
  const { notables, vetoed } = plexus.takeFrames({ source: 'phone', weight: 0.7, frames })
  return { plexus, notables, vetoed, squeezes: notables.flatMap((each) => each.squeeze ?? []) }
}

test('the seven published deflections each clear the floor, with their own strength', () => {
  const { notables, squeezes } = play(deflections.flatMap(squeeze))
  expect(notables.map(({ kind }) => kind)).toEqual(
    deflections.flatMap(() => ['squeeze', 'release']),
  )
  expect(squeezes.map(({ peak }) => peak)).toEqual(deflections)
  expect(squeezes.map(({ strength }) => strength)).toEqual(deflections.map((peak) => peak / 2500))
})

test('rest, noise, a light press and a slow drift far past the floor are no squeeze', () => {
  const noise = ramp(0, 0, 1000).map((_, at) => 300 * Math.sin(at))
  for (const levels of [ramp(0, 0, 1000), noise, squeeze(2499), ramp(0, 30_000, 6000)])
    expect(play(levels).notables).toEqual([])

  expect(
    play([
      ...ramp(0, 30_000, 6000),
      ...ramp(30_000, 30_000, 2000),
      ...squeeze(2990).map((level) => level + 30_000),
    ]).squeezes,
  ).toHaveLength(1)
})

test('a squeeze is vetoed while something has been near, and not by a passing hand', () => {
  const withNearSince = (at) => {
    const plexus = createPlexus()
    plexus.take({ source: 'phone', field: 'proximity', value: 1, at, weight: 0.7 })
    return play(squeeze(2990), plexus)
  }
  expect(withNearSince(0)).toMatchObject({ notables: [], vetoed: 1 })
  expect(withNearSince(900)).toMatchObject({ squeezes: [{ peak: 2990 }], vetoed: 0 })
})

test('a slow letting go is told from a reflex', () => {
  const released = (frames) =>
    play([...squeeze(2990).slice(0, -10), ...ramp(2990, 0, frames)]).squeezes[0]
  expect(released(2).releaseMs).toBe(20)
  expect(released(100).releaseMs).toBe(490)
})

test('all six gauges reach the belief and the evidence', () => {
  const { plexus, notables } = play(squeeze(2990).slice(0, -10))
  const frame = { raw: deflected(2990), channels: rest.map(() => 2990) }
  expect(plexus.belief('grip')).toMatchObject({ value: 1, supporters: [frame] })
  expect(notables[0].evidence[0].raw).toEqual(rest)
})

test('a clamp becomes the new rest, and so does whatever follows a gap', () => {
  const clamped = play([...ramp(0, 0, 100), ...ramp(3000, 3000, 1100)])
  expect([clamped.plexus.grip().state, clamped.squeezes]).toEqual(['rest', []])
  expect(play(ramp(9000, 9000, 100), clamped.plexus, 60_000).notables).toEqual([])
})
