import { type FieldName, senseFields } from '../../../main/contract/index.ts'

export type Point = [at: number, value: number]

/** Readings further apart than this are not joined, since nothing is known of the time between. */
const longestGapHalfLives = 4

/** SVG paths in a box of 100 by 100: the readings, the newest of them, and the field's bound. */
export function plotPaths(
  field: FieldName,
  points: Point[],
): { line: string; newest: string; bound: string | undefined } {
  const { kind, bound, halfLifeSeconds } = senseFields[field]
  const [from = 0, to = 0] = [points[0]?.[0], points.at(-1)?.[0]]
  const top = kind === 'count' ? Math.max(1, ...points.map(([, value]) => value)) : 1
  const xOf = (at: number) => (to > from ? ((at - from) / (to - from)) * 100 : 100).toFixed(1)
  const yOf = (value: number) => (100 - (value / top) * 100).toFixed(1)
  const dot = ([at, value]: Point) => `M${xOf(at)} ${yOf(value)}h0`

  const line = points.map(([at, value], index) => {
    const gapMs = at - (points[index - 1]?.[0] ?? -Infinity)
    if (gapMs > longestGapHalfLives * halfLifeSeconds * 1000) return dot([at, value])
    // A switch is never half on, and a count never between two numbers.
    return kind === 'level' ? `L${xOf(at)} ${yOf(value)}` : `H${xOf(at)}V${yOf(value)}`
  })

  return {
    line: line.join(''),
    newest: points.slice(-1).map(dot).join(''),
    bound: bound && `M0 ${yOf(bound.at)}H100`,
  }
}
