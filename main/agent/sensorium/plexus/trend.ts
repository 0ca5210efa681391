import { senseFields, type Trend } from '../../../contract/index.ts'
import { isStale } from './confidence.ts'
import type { Evidence } from './evidence.ts'

/** How one source's own readings move. A step between two sources is a conflict, not a trend. */
export interface Slope {
  from: { value: number; at: number }
  /** Null until two readings lie far enough apart. */
  perSecond: number | null
}

/** Over less, a sensor's jitter would look fast. */
const shortestSpanMs = 1000
const [movingFrom, fastFrom] = [0.02, 0.25]

export function nextSlope(slope: Slope | undefined, evidence: Evidence): Slope | undefined {
  const { field, value, at } = evidence
  if (senseFields[field].kind !== 'level') return undefined

  const from = { value: Number(value), at }
  const span = slope ? at - slope.from.at : Infinity
  if (!slope || isStale(field, span)) return { from, perSecond: null }
  if (span < shortestSpanMs) return slope
  return { from, perSecond: ((from.value - slope.from.value) * 1000) / span }
}

export function trendOf(perSecond: number | null): Trend | null {
  if (perSecond === null) return null
  const speed = Math.abs(perSecond) + 1e-9
  if (speed < movingFrom) return 'steady'
  const way = perSecond > 0 ? 'rising' : 'falling'
  return speed >= fastFrom ? `${way} fast` : way
}
