import { gripFloor, type Squeeze } from '../../../contract/index.ts'

export const frameMs = 10
export const factorySensitivity = [0.24, 0.295, 0.176, 0.359, 0.329, 0.342]

export interface Frame {
  at: number
  raw: number[]
  sensitivity: number[]
}

export interface Felt {
  /** Each gauge's distance from its baseline, times its sensitivity. */
  channels: number[]
  state: 'rest' | 'squeezed' | 'vetoed'
  edge?: { kind: 'squeeze' } | { kind: 'vetoed' } | { kind: 'release'; squeeze: Squeeze }
}

/** Turns one device's frames into deflections and edges, in constant memory. */
export type Receptor = (frame: Frame, isVetoed: boolean) => Felt

/** The baseline follows the gauges with a time constant of two seconds. */
const baselineShare = frameMs / 2000
/** A frame is compared with the baseline of half a second ago, which its own onset has not moved. */
const lagFrames = 50
const releaseBelow = gripFloor / 2
const nearPeak = 0.9
/** Longer than this is a case or a clamp, and becomes the new rest. */
const longestHoldMs = 10_000
const longestGapMs = 1000

interface Press {
  from: number
  isVetoed: boolean
  peak: number
  channels: number[]
  lastNearPeak: number
}

export function createReceptor(): Receptor {
  /** Oldest first. It stands still during a press. */
  let baselines: number[][] = []
  let press: Press | undefined
  let lastAt = -Infinity
  /** The tail of a release is no more rest than its onset was. */
  let settlingUntil = -Infinity

  function follow(raw: number[]): void {
    const newest = baselines.at(-1) ?? raw
    baselines.push(newest.map((level, at) => level + ((raw[at] ?? level) - level) * baselineShare))
    if (baselines.length > lagFrames) baselines.shift()
  }

  return ({ at, raw, sensitivity }, isVetoed) => {
    if (at - lastAt > longestGapMs || (press && at - press.from > longestHoldMs)) {
      baselines = [raw]
      press = undefined
    }
    lastAt = at

    const [baseline = raw] = baselines
    const channels = raw.map((level, gauge) =>
      Math.round(Math.abs(level - (baseline[gauge] ?? level)) * (sensitivity[gauge] ?? 0)),
    )
    const deflection = Math.max(...channels)

    if (!press && deflection < gripFloor) {
      if (at >= settlingUntil) follow(raw)
      return { channels, state: 'rest' }
    }
    if (!press) {
      baselines = [baseline]
      press = { from: at, isVetoed, peak: deflection, channels, lastNearPeak: at }
      return isVetoed
        ? { channels, state: 'vetoed', edge: { kind: 'vetoed' } }
        : { channels, state: 'squeezed', edge: { kind: 'squeeze' } }
    }
    if (deflection < releaseBelow) {
      const edge = press.isVetoed ? undefined : releaseOf(press, at)
      press = undefined
      settlingUntil = at + lagFrames * frameMs
      return { channels, state: 'rest', edge }
    }

    if (deflection > press.peak) press = { ...press, peak: deflection, channels }
    if (deflection >= press.peak * nearPeak) press.lastNearPeak = at
    return { channels, state: press.isVetoed ? 'vetoed' : 'squeezed' }
  }
}

function releaseOf({ from, peak, channels, lastNearPeak }: Press, at: number): Felt['edge'] {
  const timing = { heldMs: at - from, releaseMs: at - lastNearPeak }
  return { kind: 'release', squeeze: { peak, strength: peak / gripFloor, channels, ...timing } }
}
