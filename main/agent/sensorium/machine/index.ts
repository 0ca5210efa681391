import type { Home } from '../../../base/home/index.ts'
import { createHands } from './hands.ts'
import { iioProbes } from './iio.ts'
import type { Machine } from './machine.ts'
import { systemProbes } from './probes.ts'

export function thisMachine(home: Home): Machine {
  return {
    probes: [...systemProbes(home.root), ...iioProbes('/sys/bus/iio/devices')],
    hands: createHands(),
    patienceMs: 8000,
    steadyMs: () => performance.now(),
    every(milliseconds, tick) {
      const timer = setInterval(tick, milliseconds).unref()
      return () => clearInterval(timer)
    },
  }
}
