import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { messageOf } from '../../../base/failures.ts'
import { superviseGroup } from '../../../base/process-groups.ts'
import { CroftError, type Launch } from '../../../contract/index.ts'
import { bashLimits } from './limits.ts'

export interface ShellEnd {
  /** As a shell reports it: 128 and the signal's number, where a signal ended it. */
  status: number
  /** False if it never got to the line, as when its folder is gone. */
  began: boolean
  /** Where the shell was when it ended, unless the line kept it from saying. */
  folder: string | undefined
}

export interface ShellProcess {
  ended: Promise<ShellEnd>
  /** Ends the whole process group. */
  stop(): void
}

// The shell reports on descriptor 3, moved out of the way of lines that use the low numbers:
// a "+" when it reaches the line, and its folder when it ends.
const script = [
  'exec 97>&3 3>&- 2>&1',
  'cd -- "$1" 2>/dev/null || exit',
  'unset OLDPWD',
  'printf + >&97',
  `trap '{ builtin pwd -P >&97; } 2>/dev/null' EXIT`,
  'eval "set --; $2"',
].join('; ')

const longestReport = 8192

/** The program and arguments that run a line in a folder. */
export function shellCommand(line: string, folder: string): string[] {
  return ['bash', '--noprofile', '--norc', '-c', script, 'bash', folder, line]
}

/** Starts a launch of `shellCommand`. Resolves once it runs. */
export async function startShell(
  { file, args, cwd, env }: Launch,
  onOutput: (chunk: Buffer) => void,
): Promise<ShellProcess> {
  const child = spawn(file, args, {
    cwd,
    env,
    // Its own group, and no terminal that it could read or type into.
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  })
  await once(child, 'spawn').catch((cause: unknown) => {
    const message = `The shell could not be started: ${messageOf(cause)}.`
    throw new CroftError('command_failed', message, { remedy: 'Run croft doctor.', cause })
  })

  const [, stdout, stderr, reports] = child.stdio as unknown as [null, Readable, Readable, Readable]
  let report = ''
  stdout.on('data', onOutput)
  stderr.on('data', onOutput)
  reports.setEncoding('utf8').on('data', (text: string) => {
    report = (report + text).slice(0, longestReport)
  })

  const { ended, stop } = superviseGroup(child, bashLimits.graceMs)
  return {
    stop,
    ended: ended.then((status) => ({
      status,
      began: report.startsWith('+'),
      folder: /^\+(\/[^\0]*)\n$/.exec(report)?.[1],
    })),
  }
}
