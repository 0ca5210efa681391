import type { ReactNode } from 'react'
import {
  describeSeconds,
  describeValue,
  type FieldName,
  senseFields,
} from '../../../main/contract/index.ts'
import { plotPaths, type Point } from './plot-line.ts'

export function Plot({ field, points }: { field: FieldName; points: Point[] }): ReactNode {
  const { line, newest, bound } = plotPaths(field, points)
  const spanSeconds = ((points.at(-1)?.[0] ?? 0) - (points[0]?.[0] ?? 0)) / 1000
  const limit = senseFields[field].bound
  const label = [
    points.length > 1 ? `Readings over ${describeSeconds(spanSeconds)}.` : 'One reading so far.',
    limit && `The dashed line is its ${limit.side} of ${describeValue(field, limit.at)}.`,
  ]

  return (
    <svg className="plot belief-plot" viewBox="0 0 100 100" preserveAspectRatio="none" role="img">
      <title>{label.join(' ')}</title>
      {bound && <path className="plot-bound" d={bound} />}
      <path d={line} />
      <path className="plot-newest" d={newest} />
    </svg>
  )
}
