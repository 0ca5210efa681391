import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { systemCode } from './failures.ts'

export interface ProcessGroup {
  /** With the status as a shell reports it: 128 and the signal's number, where a signal ended it. */
  ended: Promise<number>
  /** Asks the whole group to end, and kills it if it has not after the time of grace. */
  stop(): void
}

/** For a process that was started `detached`. When it ends, so does the rest of its group. */
export function superviseGroup(child: ChildProcess, graceMs: number): ProcessGroup {
  function signalGroup(signal: NodeJS.Signals): void {
    try {
      if (process.platform === 'win32' || child.pid === undefined) child.kill(signal)
      else process.kill(-child.pid, signal)
    } catch (error) {
      // It has ended already. macOS says EPERM of a group that holds only the dead.
      if (!['ESRCH', 'EPERM'].includes(systemCode(error) ?? '')) throw error
    }
  }

  let timer: NodeJS.Timeout | undefined
  let hasExited = false
  child.once('exit', () => {
    hasExited = true
    signalGroup('SIGKILL')
    // With no wall, a process can leave the group and hold the pipes open for ever.
    clearTimeout(timer)
    timer = setTimeout(() => {
      for (const stream of child.stdio) stream?.destroy()
    }, graceMs)
  })

  const closed = once(child, 'close') as Promise<[number | null, NodeJS.Signals]>
  return {
    ended: closed.then(([status, signal]) => {
      clearTimeout(timer)
      return status ?? 128 + constants.signals[signal]
    }),
    stop() {
      if (hasExited || timer) return
      signalGroup('SIGTERM')
      timer = setTimeout(() => signalGroup('SIGKILL'), graceMs)
    },
  }
}
