import { type ChildProcess, fork } from 'node:child_process'
import { extname } from 'node:path'
import { CroftError } from '../../contract/index.ts'
import type { Waits } from '../built-in/waits.ts'
import type { FromProcess, Jobs, ToProcess } from './protocol.ts'

/** Starts with its first job, ends when it has been idle, and starts again after any end. */
export interface EncoderProcess {
  /** Rejects with the signal's reason when it aborts, and otherwise only with a CroftError. */
  run<Job extends keyof Jobs>(
    job: Job,
    order: Jobs[Job]['order'],
    signal?: AbortSignal,
  ): Promise<Jobs[Job]['result']>
  /** Lets the jobs under way end. Later ones get a new process, which reads the files again. */
  renew(): void
  /** Fails the jobs under way, and all later ones. */
  close(): Promise<void>
}

interface Running {
  child: ChildProcess
  pending: Map<number, PromiseWithResolvers<unknown>>
  timer?: NodeJS.Timeout
  ended: Promise<void>
  killedFor?: CroftError
}

export function createEncoderProcess(environment: NodeJS.ProcessEnv, waits: Waits): EncoderProcess {
  const living = new Set<Running>()
  let current: Running | undefined
  let isClosed = false
  let lastId = 0

  function start(): Running {
    const child = fork(new URL(`./encoder.worker${extname(import.meta.url)}`, import.meta.url), {
      env: { ...environment, ELECTRON_RUN_AS_NODE: '1', ORT_DISABLE_TELEMETRY: '1' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
    const end = Promise.withResolvers<undefined>()
    const running: Running = { child, pending: new Map(), ended: end.promise }

    function abandon(how: string): void {
      if (current === running) current = undefined
      living.delete(running)
      clearTimeout(running.timer)
      for (const job of running.pending.values()) job.reject(running.killedFor ?? crashed(how))
      end.resolve(undefined)
    }

    child.on('message', ({ id, outcome }: FromProcess) => {
      if (outcome.ok) running.pending.get(id)?.resolve(outcome.value)
      else running.pending.get(id)?.reject(CroftError.from(outcome.error))
      running.pending.delete(id)
      watch(running)
    })
    child.on('exit', (status, signal) => abandon(`ended (${signal ?? `status ${String(status)}`})`))
    child.on('error', (error) => abandon(`could not be started (${error.message})`))
    living.add(running)
    return running
  }

  /** A process with work must answer in time, and one without is let go. */
  function watch(running: Running): void {
    clearTimeout(running.timer)
    const hung = () => kill(running, crashed(`hung for ${waits.silenceMs / 1000} s`))

    if (running.pending.size > 0) running.timer = setTimeout(hung, waits.silenceMs)
    else if (running === current) running.timer = setTimeout(kill, waits.idleMs, running).unref()
    else kill(running)
  }

  function kill(running: Running, cause?: CroftError): void {
    if (current === running) current = undefined
    running.killedFor ??= cause
    running.child.kill('SIGKILL')
  }

  return {
    async run(job, order, signal) {
      signal?.throwIfAborted()
      if (isClosed) throw closing()

      const running = (current ??= start())
      const id = ++lastId
      const result = Promise.withResolvers<unknown>()
      // Sending fails only if the process has died, which is reported with its real cause.
      const send = (message: ToProcess) => running.child.send(message, () => undefined)
      function stop(): void {
        result.reject(signal?.reason)
        send({ id, job: 'stop' })
      }

      running.pending.set(id, result)
      if (running.pending.size === 1) watch(running)
      signal?.addEventListener('abort', stop)
      send({ id, job, order } as ToProcess)
      return (await result.promise.finally(() =>
        signal?.removeEventListener('abort', stop),
      )) as never
    },

    renew() {
      const before = current
      current = undefined
      if (before) watch(before)
    },

    async close() {
      isClosed = true
      for (const running of living) kill(running, closing())
      await Promise.all([...living].map(({ ended }) => ended))
    },
  }
}

const closing = () => new CroftError('interrupted', 'Croft is closing.')

function crashed(how: string): CroftError {
  return new CroftError('model_crashed', `The process that runs the small models ${how}.`, {
    remedy: 'Try again. If it keeps happening, close other programs, or run croft doctor.',
  })
}
