import type { SourceHealth } from '../../../contract/index.ts'

export const usualSilentAfterSeconds = 90
const absentAfterMs = 300_000

export interface Pulse {
  heardAt: number | null
  /** Its silence has been noted, and its next word is a recovery. */
  isDown: boolean
}

interface Listening {
  now: number
  /** Since when Croft could have heard it: its start, its waking, or the source's being added. */
  since: number
  silentAfterSeconds: number
  isExpected: boolean
}

export function healthOf({ heardAt, isDown }: Pulse, listening: Listening): SourceHealth {
  const { now, since, silentAfterSeconds, isExpected } = listening
  const patienceMs = silentAfterSeconds * 1000
  if (!isDown && heardAt !== null && now - heardAt <= patienceMs) return 'live'
  if (heardAt !== null && heardAt >= since) return 'silent'

  // It may have spoken while Croft could not hear, so nothing is held against it yet.
  if (now - since <= Math.max(absentAfterMs, patienceMs)) return isDown ? 'silent' : 'unknown'
  if (isExpected) return isDown && heardAt === null ? 'silent' : 'absent'
  return heardAt === null ? 'unknown' : 'silent'
}
