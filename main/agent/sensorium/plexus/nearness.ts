import { senseFields } from '../../../contract/index.ts'
import type { Belief } from './beliefs.ts'

export const nearFrom = 0.7
const halfRange = 0.5
const horizonSeconds = 60

const clamped = (share: number) => Math.min(1, Math.max(0, share))

/** How near a field is to its bound, by distance and by speed. Null where it has none. */
export function nearnessOf(belief: Pick<Belief, 'field' | 'value' | 'perSecond'>): number | null {
  const { bound } = senseFields[belief.field]
  if (!bound) return null

  const towards = bound.side === 'ceiling' ? 1 : -1
  const distance = (bound.at - Number(belief.value)) * towards
  const speed = (belief.perSecond ?? 0) * towards
  const proximity = clamped(1 - distance / halfRange)
  const imminence = speed > 0 ? clamped(1 - distance / speed / horizonSeconds) : 0
  // Rounded, so that 35% of charge is at 0.7 and not a hair under it.
  return Number((proximity + imminence * (1 - proximity)).toFixed(9))
}
