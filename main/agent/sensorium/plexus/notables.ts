import {
  describeValue,
  type FieldName,
  type notableKinds,
  senseFields,
  type Squeeze,
  type Trend,
} from '../../../contract/index.ts'
import type { Belief } from './beliefs.ts'
import type { Evidence } from './evidence.ts'
import { nearFrom, nearnessOf } from './nearness.ts'
import { trendOf } from './trend.ts'

/** The fourth stage: a change that deserves attention, with the readings that led to it. */
export interface Notable {
  kind: (typeof notableKinds)[number]
  at: number
  text: string
  field?: FieldName
  /** The name of the source that fell silent or recovered. */
  source?: string
  squeeze?: Squeeze
  evidence: Evidence[]
}

/** What was last noted of a field, so that each edge is noted once. */
export interface Edges {
  trend: Trend
  isNear: boolean
}

export const noEdges: Edges = { trend: 'steady', isNear: false }

/** A reading that trembles around the line is one approach, not many. */
const clearBelow = 0.65

export function noteEdges(
  before: Edges,
  belief: Belief,
): { edges: Edges; noted: Omit<Notable, 'evidence'>[] } {
  const { field, value, at } = belief
  const { title, bound } = senseFields[field]
  const edges = {
    trend: trendOf(belief.perSecond) ?? before.trend,
    isNear: (nearnessOf(belief) ?? 0) >= (before.isNear ? clearBelow : nearFrom),
  }

  const noted: Omit<Notable, 'evidence'>[] = []
  const shown = describeValue(field, value)
  if (edges.trend !== before.trend)
    noted.push({ kind: 'trend', at, field, text: `${title} is ${edges.trend}, at ${shown}.` })
  if (bound && edges.isNear && !before.isNear) {
    const isPast = bound.side === 'ceiling' ? Number(value) > bound.at : Number(value) < bound.at
    const limit = `its ${bound.side} of ${describeValue(field, bound.at)}`
    const text = `${title} is at ${shown}, ${isPast ? 'past' : 'nearing'} ${limit}.`
    noted.push({ kind: 'nears', at, field, text })
  }
  return { edges, noted }
}
