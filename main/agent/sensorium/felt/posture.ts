import type { PaletteName, Posture } from '../../../contract/index.ts'
import type { Activity } from '../../turns/index.ts'

const yawningFrom = 0.85

interface Circumstances {
  /** One for each of its turns that is running. */
  activities: Activity[]
  /** A turn of its waits for a person's answer. */
  isAsking: boolean
  /** A rule has woken it within the last minute. */
  wasWoken: boolean
  pressure: number | null
}

/** Mechanical: the first of these that applies. It is no emotion, and is inferred from nothing. */
export function postureOf({ activities, isAsking, wasWoken, pressure }: Circumstances): Posture {
  const order: Activity[] = ['straining', 'speaking', 'processing', 'thinking']
  const busy = order.find((activity) => activities.includes(activity))
  if (busy) return busy
  if (isAsking) return 'listening'
  if (pressure !== null && pressure >= yawningFrom) return 'yawning'
  return wasWoken ? 'alert' : 'idle'
}

/** The postures of an ordinary turn share a palette, so that the window does not flicker. */
export const paletteFollowing: Record<Posture, PaletteName> = {
  idle: 'croft',
  thinking: 'meadow',
  processing: 'meadow',
  speaking: 'meadow',
  listening: 'tide',
  alert: 'dawn',
  straining: 'ember',
  yawning: 'dusk',
}
