import type { Clock } from '../../base/clock.ts'

const toleranceMs = 2000
/** Where the steady clock counts sleep, as on Windows, a sleep shows as a tick that comes late. */
const longestPauseMs = 30_000

/** Gives how far the time has jumped since it was last asked, or 0. */
export type Timekeeper = (isTicking: boolean) => number

export function createTimekeeper(clock: Clock, steadyMs: () => number): Timekeeper {
  const read = () => ({ wall: clock.now().getTime(), steady: steadyMs() })
  let last = read()

  return (isTicking) => {
    const now = read()
    const [passed, felt] = [now.wall - last.wall, now.steady - last.steady]
    last = now
    if (Math.abs(passed - felt) > toleranceMs) return passed - felt
    return isTicking && felt > longestPauseMs ? felt : 0
  }
}
