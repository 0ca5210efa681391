// Loaded into `croft serve` with --import. From SIGUSR2 on, it prints a line of JSON for each period.
import { isMainThread } from 'node:worker_threads'

const tickMs = 10
const keptFromMs = 20

function watch(periodMs) {
  const now = () => {
    const { user, system } = process.threadCpuUsage()
    return { wall: performance.now(), cpu: (user + system) / 1000 }
  }
  let [last, began, stalls, longestWait] = [now(), now(), [], 0]

  // The thread's own time between two ticks does not grow when other programs take the processor.
  setInterval(() => {
    const tick = now()
    if (tick.cpu - last.cpu >= keptFromMs) stalls.push(tick.cpu - last.cpu)
    longestWait = Math.max(longestWait, tick.wall - last.wall - tickMs)
    last = tick
  }, tickMs).unref()

  setInterval(() => {
    const busy = (last.cpu - began.cpu) / (last.wall - began.wall)
    globalThis.gc()
    const handles = process.getActiveResourcesInfo().length
    const sample = { ...process.memoryUsage(), handles, busy, stalls, longestWait }
    console.error(`probe ${JSON.stringify(sample)}`)
    // The collection above is the probe's, and no stall of Croft's.
    ;[last, began, stalls, longestWait] = [now(), now(), [], 0]
  }, periodMs).unref()
}

if (isMainThread) {
  delete process.env.NODE_OPTIONS
  process.once('SIGUSR2', () => watch(Number(process.env.PROBE_PERIOD_MS)))
}
