import { expect, test } from 'vitest'
import { plotPaths } from './plot-line.ts'

test('a level slopes between readings, and a switch or a count steps', () => {
  const lineOf = (field) =>
    plotPaths(field, [
      [0, 0],
      [1000, 1],
    ]).line

  expect(lineOf('load')).toBe('M0.0 100.0h0L100.0 0.0')
  for (const field of ['proximity', 'usb']) expect(lineOf(field)).toBe('M0.0 100.0h0H100.0V0.0')
})

test('a lone reading is marked, and nothing is drawn across a silence', () => {
  expect(plotPaths('load', [[5, 0.25]]).newest).toBe('M100.0 75.0h0')
  expect(
    plotPaths('load', [
      [0, 0],
      [600_000, 1],
    ]).line,
  ).toBe('M0.0 100.0h0M100.0 0.0h0')
})
