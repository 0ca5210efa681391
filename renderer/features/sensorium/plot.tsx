import type { ReactNode } from 'react'
import { describeSeconds, type FieldName, senseFields } from '../../../main/contract/index.ts'

/** Readings further apart than this are not joined, since nothing is known of the time between. */
const longestGapHalfLives = 4

export function Plot({
  field,
  points,
}: {
  field: FieldName
  points: [number, number][]
}): ReactNode {
  const { kind, bound, halfLifeSeconds } = senseFields[field]
  const [from = 0, to = 0] = [points[0]?.[0], points.at(-1)?.[0]]
  const top = kind === 'count' ? Math.max(1, ...points.map(([, value]) => value)) : 1
  const yOf = (value: number) => (100 - (value / top) * 100).toFixed(1)

  const path = points.map(([at, value], index) => {
    const gapMs = at - (points[index - 1]?.[0] ?? -Infinity)
    const place = `${(to > from ? ((at - from) / (to - from)) * 100 : 100).toFixed(1)} ${yOf(value)}`
    return gapMs > longestGapHalfLives * halfLifeSeconds * 1000 ? `M${place} h0` : `L${place}`
  })

  return (
    <svg
      className="plot"
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      role="img"
      aria-label={`The last ${describeSeconds((to - from) / 1000)}`}
    >
      {bound && <path className="plot-bound" d={`M0 ${yOf(bound.at)} H100`} />}
      <path d={path.join('')} />
    </svg>
  )
}
