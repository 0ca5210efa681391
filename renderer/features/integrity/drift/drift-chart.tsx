import type { ReactNode } from 'react'
import { type AuditEntry, driftScale } from '../../../../main/contract/index.ts'
import { moment } from '../../../ui/wording.ts'
import { firstReasonOf, titleOf } from '../audit/wording.ts'

const [width, height] = [600, 170]
const edge = { left: 30, right: 8, top: 8, bottom: 22 }
const thresholds = [
  { at: driftScale.reground, title: 'From here a fault re-grounds the agent' },
  { at: driftScale.abandon, title: 'From here a fault ends the conversation' },
]

/** One step to the right for each action, since drift fades by actions and not by the clock. */
export function DriftChart(props: { steps: AuditEntry[]; hasEarlier: boolean }): ReactNode {
  const { steps, hasEarlier } = props
  const values = steps.map(({ drift }) => drift ?? 0)
  const peak = Math.max(...values)
  const top = Math.max(driftScale.abandon * 1.15, peak)
  const x = (place: number) => edge.left + (place / steps.length) * (width - edge.left - edge.right)
  const y = (drift: number) => edge.top + (1 - drift / top) * (height - edge.top - edge.bottom)

  const start = hasEarlier ? (values[0] ?? 0) : 0
  const line = [start, ...values].map((drift, place) => `${x(place)},${y(drift)}`).join(' ')
  const [first, last] = [steps[0], steps.at(-1)]
  const label = `Drift over ${steps.length} steps. At its highest it was ${Math.floor(peak)}.`

  return (
    <svg className="drift-chart" viewBox={`0 0 ${width} ${height}`} role="img" aria-label={label}>
      <polygon points={`${x(0)},${y(0)} ${line} ${x(steps.length)},${y(0)}`} />
      {[{ at: 0, title: '' }, ...thresholds].map(({ at, title }) => (
        <g key={at} data-threshold={at > 0}>
          <line x1={edge.left} x2={width - edge.right} y1={y(at)} y2={y(at)} />
          <text x={edge.left - 6} y={y(at) + 4} textAnchor="end">
            {at}
          </text>
          <text x={edge.left + 2} y={y(at) - 5}>
            {title}
          </text>
        </g>
      ))}
      <polyline points={line} />
      {steps.map(
        (step, index) =>
          step.points !== 0 && (
            <circle
              key={step.id}
              cx={x(index + 1)}
              cy={y(step.drift ?? 0)}
              r={4}
              data-rise={step.points > 0}
            >
              <title>{firstReasonOf(step) ?? titleOf(step)}</title>
            </circle>
          ),
      )}
      <text x={edge.left} y={height - 4}>
        {first && moment(first.at)}
        {hasEarlier && ' (earlier steps are in the audit log)'}
      </text>
      <text x={width - edge.right} y={height - 4} textAnchor="end">
        {last && moment(last.at)}
      </text>
    </svg>
  )
}
