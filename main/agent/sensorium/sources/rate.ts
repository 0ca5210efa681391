import { CroftError } from '../../../contract/index.ts'

/** Spends that many of an allowance, or refuses them all. */
export type Allowance = (count: number, nowMs: number) => void

export function createAllowance(what: string, perSecond: number, burst: number): Allowance {
  let [left, lastMs] = [burst, -Infinity]

  return (count, nowMs) => {
    left = Math.min(burst, left + ((nowMs - lastMs) / 1000) * perSecond)
    lastMs = nowMs
    if (count > left) {
      throw new CroftError('too_fast', `A source may send ${perSecond} ${what} a second.`, {
        remedy: 'These were dropped. Send fewer.',
      })
    }
    left -= count
  }
}
