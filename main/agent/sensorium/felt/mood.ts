import { sum } from '../../../base/sums.ts'
import type { Mood } from '../../../contract/index.ts'

export type MoodInput = Mood['inputs'][number]

const words = [
  [0.75, 'at ease'],
  [0.55, 'steady'],
  [0.35, 'strained'],
  [0, 'worn'],
] as const

/** What is unknown is left out, and does not count as untroubled. */
export function composeMood(inputs: MoodInput[]): Mood {
  const known = inputs.flatMap(({ burden, weight }) => (burden === null ? [] : { burden, weight }))
  if (known.length < 2) return { word: null, ease: null, inputs }

  const total = sum(known, ({ weight }) => weight)
  const ease = 1 - sum(known, ({ burden, weight }) => burden * weight) / total
  return { word: words.find(([from]) => ease >= from)?.[1] ?? 'worn', ease, inputs }
}

/** Null for none. */
export function mean(values: number[]): number | null {
  return values.length === 0 ? null : sum(values, (value) => value) / values.length
}

/** One reading stands for no longer than this, so a sleep or a silence counts for little. */
const longestSpellMs = 5 * 60_000
const leastHistoryMs = 10 * 60_000

/** Each value counts for as long as it lasted. Null until there is history enough to be slow. */
export function meanOverTime(points: [at: number, value: number][]): number | null {
  let [totalMs, sum] = [0, 0]
  for (const [index, [at, value]] of points.entries()) {
    const lastedMs = Math.min(longestSpellMs, (points[index + 1]?.[0] ?? at) - at)
    totalMs += lastedMs
    sum += value * lastedMs
  }
  return totalMs < leastHistoryMs ? null : sum / totalMs
}
