import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { constants } from 'node:os'
import { isatty } from 'node:tty'
import { isMissing, messageOf, systemCode } from '../../base/failures.ts'
import { CroftError, type Launch } from '../../contract/index.ts'

const passedOn = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const
/** A terminal sends these to the program by itself. */
const typed: readonly NodeJS.Signals[] = ['SIGINT', 'SIGQUIT']

/** What to give as `onTerminal` when asking for a launch. */
export function isOnTerminal(): boolean {
  return [0, 1, 2].some((descriptor) => isatty(descriptor))
}

/**
 * Runs it on this process's own stdin, stdout and stderr, and takes over its exit status. Signals
 * are the program's to answer meanwhile. Call it inside `holding`, so that its Croft stays.
 */
export async function runLaunch({ file, args, cwd, env }: Launch): Promise<void> {
  const sharesTerminal = isOnTerminal()
  const passOn = (signal: NodeJS.Signals) => {
    if (!(sharesTerminal && typed.includes(signal))) signalProgram(child, signal)
  }
  const giveBack = takeSignals(passOn)
  // In a group of its own, a signal to our group reaches the program once, and not its wall.
  const child = spawn(file, args, { cwd, env, stdio: 'inherit', detached: !sharesTerminal })

  try {
    const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals]
    process.exitCode = status ?? 128 + constants.signals[signal]
  } catch (cause) {
    throw new CroftError('file_error', `${file} did not start: ${messageOf(cause)}.`, { cause })
  } finally {
    giveBack()
  }
}

function takeSignals(listener: (signal: NodeJS.Signals) => void): () => void {
  const before = passedOn.flatMap((signal) =>
    process.listeners(signal).map((other) => [signal, other] as const),
  )
  for (const signal of passedOn) process.on(signal, listener)
  for (const [signal, other] of before) process.off(signal, other)

  return () => {
    for (const [signal, other] of before) process.on(signal, other)
    for (const signal of passedOn) process.off(signal, listener)
  }
}

/** Bubblewrap passes no signal on. The program is the first child of its first child. */
function signalProgram({ pid, spawnargs }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return
  const program = spawnargs.includes('--unshare-pid') ? firstChildOf(firstChildOf(pid)) : pid
  try {
    process.kill(program ?? pid, signal)
  } catch (error) {
    if (systemCode(error) !== 'ESRCH') throw error
  }
}

function firstChildOf(pid: number | undefined): number | undefined {
  if (pid === undefined) return undefined
  try {
    return parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')) || undefined
  } catch (error) {
    if (isMissing(error) || systemCode(error) === 'ESRCH') return undefined
    throw error
  }
}
