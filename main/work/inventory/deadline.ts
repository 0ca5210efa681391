import { CroftError } from '../../contract/index.ts'
import { inventoryLimits } from './facts.ts'

/** Throws once the time is up. A result cut short by a clock would differ from run to run. */
export type Deadline = () => void

export function deadlineIn(seconds: number): Deadline {
  const end = performance.now() + seconds * 1000
  return () => {
    if (performance.now() >= end) throw tookTooLong()
  }
}

export function tookTooLong(): CroftError {
  const message = `Reading the project took over ${inventoryLimits.seconds} seconds, which is the most.`
  return new CroftError('timed_out', message, {
    remedy: 'Try again, which goes on from where it stopped, or have git ignore what is generated.',
  })
}
