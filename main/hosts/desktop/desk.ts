import { deskEveryMs, type Transport } from '../../contract/index.ts'
import type { Emitter } from './person-at-window.ts'

type Power = Emitter<'lock-screen'> &
  Emitter<'unlock-screen'> & {
    getSystemIdleTime(): number
    getSystemIdleState(seconds: number): string
  }

/** Tells the sensorium of idleness and the lock. It drops both unless the person's presence is on. */
export function senseDesk(power: Power, call: Transport['call']): () => void {
  function tell(): void {
    const state = power.getSystemIdleState(1)
    // Where the system does not know, its idle time is 0, which would read as "here".
    if (state === 'unknown') return
    void call('senses.desk', { idleSeconds: power.getSystemIdleTime(), locked: state === 'locked' })
  }

  power.on('lock-screen', tell)
  power.on('unlock-screen', tell)
  const timer = setInterval(tell, deskEveryMs).unref()
  return () => clearInterval(timer)
}
