import { randomBytes } from 'node:crypto'
import type { Clock } from '../../../base/clock.ts'

/** Lowercase letters and digits that sort in the order in which they were made. */
export function createSortableIds(clock: Clock): () => string {
  let latest = 0
  let sequence = 0

  return () => {
    const now = clock.now().getTime()
    sequence = now > latest ? 0 : sequence + 1
    latest = Math.max(latest, now)
    return digits(latest, 9) + digits(sequence, 4) + randomBytes(4).toString('hex')
  }
}

function digits(value: number, width: number): string {
  return value.toString(36).padStart(width, '0')
}
