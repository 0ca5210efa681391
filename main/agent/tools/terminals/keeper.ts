import { fork } from 'node:child_process'
import { extname } from 'node:path'
import { CroftError, type TabEnding } from '../../../contract/index.ts'
import type { FromKeeper, Jobs } from './protocol.ts'

/**
 * The process that holds one tab's terminal and screen. Each tab has its own: node-pty leaves a
 * terminal open to every program started after it, so in a shared process one agent's programs
 * could type into another's tab.
 */
export interface Keeper {
  run<Job extends keyof Jobs>(
    job: Job,
    order: Parameters<Jobs[Job]>[0],
  ): Promise<Awaited<ReturnType<Jobs[Job]>>>
  /** Resolves when the program has ended, or the keeper has. */
  ended: Promise<TabEnding>
  /** Ends the tab's processes, and keeps its screen. */
  stop(): Promise<void>
  /** Ends the keeper too. */
  end(): Promise<void>
}

/** A keeper can be stuck in drawing something absurd. Killing it hangs up its terminal. */
const patienceMs = 3000
const heapFlags = ['--max-old-space-size=256', '--max-semi-space-size=4']

export function startKeeper(): Keeper {
  const child = fork(new URL(`./terminal.worker${extname(import.meta.url)}`, import.meta.url), {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: heapFlags,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
    // A Ctrl-C meant for Croft must not kill the keeper before it has ended its programs.
    detached: true,
  })
  const pending = new Map<number, PromiseWithResolvers<unknown>>()
  const ended = Promise.withResolvers<TabEnding>()
  const gone = Promise.withResolvers<undefined>()
  let death: CroftError | undefined
  let lastId = 0

  child.on('message', (message: FromKeeper) => {
    if ('exited' in message) {
      ended.resolve({ status: message.exited })
      return
    }
    const { id, reply } = message
    if (reply.ok) pending.get(id)?.resolve(reply.value)
    else pending.get(id)?.reject(CroftError.from(reply.error))
    pending.delete(id)
  })
  child.on('exit', (status, signal) => die(signal ?? `status ${String(status)}`))
  child.on('error', (error) => die(error.message))

  function die(cause: string): void {
    death ??= new CroftError('worker_failed', `The tab's terminal stopped (${cause}).`, {
      remedy: 'Start the tab again.',
    })
    for (const job of pending.values()) job.reject(death)
    pending.clear()
    ended.resolve({ status: null, reason: death.message })
    gone.resolve(undefined)
  }

  function run(job: keyof Jobs, order: unknown): Promise<never> {
    if (death) return Promise.reject(death)

    const result = Promise.withResolvers<unknown>()
    pending.set(++lastId, result)
    // Sending fails only if the process has died, which is reported with its real cause.
    child.send({ id: lastId, job, order }, () => undefined)
    return result.promise as Promise<never>
  }

  async function orKill(ending: Promise<unknown>): Promise<void> {
    const timer = setTimeout(() => child.kill('SIGKILL'), patienceMs)
    await Promise.allSettled([ending])
    clearTimeout(timer)
  }

  return {
    run,
    ended: ended.promise,
    stop: () => orKill(run('stop', null)),
    end() {
      if (child.connected) child.disconnect()
      return orKill(gone.promise)
    },
  }
}
