import { driftScale, type GatePolicy } from '../../../contract/index.ts'
import type { Examination } from '../governed-action.ts'
import { isFault } from './verdict.ts'

/** What one finding or doubt weighs as. It holds no words, so it outlasts an erasure. */
export type Mark = keyof typeof driftScale.weights

export interface DriftStep {
  marks: Mark[]
  regrounded: boolean
}

/** The findings and then the doubts, in the order in which a false alarm counts them. */
export function marksOf({ findings, doubts }: Examination, policy: GatePolicy): Mark[] {
  return [
    ...findings.map((finding): Mark => (isFault(finding, policy) ? 'fault' : 'warning')),
    ...doubts.map((): Mark => 'doubt'),
  ]
}

export function pointsFor(marks: Mark[]): number {
  const sum = marks.reduce((points, mark) => points + driftScale.weights[mark], 0)
  return Math.min(
    sum,
    marks.includes('fault') ? driftScale.mostPerAction : driftScale.mostWithoutFault,
  )
}

/** In whole hundredths, rounded down, so that it replays exactly and comes to rest at 0. */
export function driftAfter(before: number, { marks, regrounded }: DriftStep): number {
  const isCured = regrounded && !marks.includes('fault')
  const kept = isCured ? driftScale.keptAfterReground : driftScale.kept
  return (Math.floor(Math.round(before * 100) * kept) + pointsFor(marks) * 100) / 100
}

export function replayDrift(steps: DriftStep[]): number {
  return steps.reduce(driftAfter, 0)
}
