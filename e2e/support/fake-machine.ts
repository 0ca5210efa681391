/**
 * Hardware and a clock that a test moves by hand. `readings` holds what each probe finds, or a
 * function that is asked, and `done` lists what was done to the machine.
 */
export function fakeMachine(readings = {}) {
  const tickers = new Set<{ tick: () => void; everyMs: number; dueMs: number }>()
  const done: unknown[] = []
  const did = (act) => async (given?) => void done.push(given === undefined ? act : [act, given])
  let [steadyMs, wallMs] = [0, Date.parse('2030-01-01T12:00:00Z')]

  const probeOf = (name) => ({
    name,
    fields: name === 'battery' ? ['charge', 'charging'] : [name],
    everyMs: 10_000,
    async read() {
      const found = typeof readings[name] === 'function' ? await readings[name]() : readings[name]
      if (typeof found === 'string') return { lacks: found }
      return { values: typeof found === 'object' ? found : { [name]: found } }
    },
  })

  return {
    readings,
    done,
    probes: Object.keys(readings).map(probeOf),
    patienceMs: 100,
    steadyMs: () => steadyMs,
    now: () => new Date(wallMs),

    every(everyMs, tick) {
      const ticker = { tick, everyMs, dueMs: steadyMs + everyMs }
      tickers.add(ticker)
      return () => void tickers.delete(ticker)
    },

    hands: {
      lacking: {},
      mounted: [{ device: '/dev/fake1', label: 'Photos', mount: '/media/photos' }],
      cannot(act) {
        return this.lacking[act]
      },
      async drives() {
        return this.mounted
      },
      keepAwake: did('keepAwake'),
      screenOff: did('screenOff'),
      suspend: did('suspend'),
      eject: did('eject'),
      close() {},
    },

    /** Lets time go by as it does for a computer that is awake. */
    async pass(milliseconds) {
      for (let left = milliseconds; left > 0; left -= 1000) {
        steadyMs += Math.min(left, 1000)
        wallMs += Math.min(left, 1000)
        for (const ticker of tickers) {
          if (ticker.dueMs > steadyMs) continue
          ticker.dueMs = steadyMs + ticker.everyMs
          ticker.tick()
        }
        await new Promise(setImmediate)
      }
    },

    /** A sleep or a change of the clock, which the steady clock does not count. */
    jump: (milliseconds) => void (wallMs += milliseconds),
  }
}
