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

  const total = known.reduce((sum, { weight }) => sum + weight, 0)
  const ease = 1 - known.reduce((sum, { burden, weight }) => sum + burden * weight, 0) / total
  return { word: words.find(([from]) => ease >= from)?.[1] ?? 'worn', ease, inputs }
}

/** Null for none. */
export function mean(values: number[]): number | null {
  return values.length === 0 ? null : values.reduce((sum, value) => sum + value) / values.length
}
