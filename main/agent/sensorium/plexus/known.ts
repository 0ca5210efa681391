import { isOn } from '../../../contract/index.ts'
import { type Belief, witnessesOf } from './beliefs.ts'

/** Nothing acts on evidence older than this. */
export const oldestEvidenceMs = 30_000
const nearHoldsMs = 700

/** A belief that may be acted on. Undefined stands for unknown. */
export function known(belief: Belief | undefined, now: number): Belief | undefined {
  return belief && now - belief.at <= oldestEvidenceMs ? belief : undefined
}

/** A passing hand is not a pocket: "near" must have held, while one "far" counts at once. */
export function isNear(proximity: Belief | undefined, now: number): boolean | undefined {
  const belief = known(proximity, now)
  if (!belief) return undefined
  if (witnessesOf(belief).some(({ value, at }) => !isOn(value) && at >= belief.at)) return false
  return isOn(belief.value) && now - belief.settled.at >= nearHoldsMs
}
