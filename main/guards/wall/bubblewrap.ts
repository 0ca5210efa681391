import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { replaceFile } from '../../base/durable-files.ts'
import { hatchInside } from '../../base/inside-the-wall.ts'
import { CroftError } from '../../contract/index.ts'
import { sortVariables } from './environment.ts'
import { openLoopback } from './loopback.ts'
import { mountArguments } from './mounts.ts'
import { isFolder, realPathOf } from './places.ts'
import { findSystemProgram, isProgram, runErrand } from './programs.ts'
import type { Plan, Sandbox } from './sandbox.ts'
import { systemCallFilter } from './system-calls.ts'
import { systemFolders } from './toolchains.ts'
import { placesOf } from './view.ts'

const filterDescriptor = '9'

/**
 * Runs outside, with the filter's file as $0. Native libraries leave descriptors open across an
 * exec, another agent's terminal among them, and of the shells only bash can close one above 9.
 */
const closeStraysAndStart = `for stray in /proc/self/fd/??*; do
  stray=\${stray##*/}; [[ $stray == '??*' ]] || exec {stray}>&-
done
exec "$@" ${filterDescriptor}<"$0"`

/** With these, bash runs no file and takes no function or option from the environment. */
const deafToSettings = ['--norc', '-p']

const startOrExplain = `command -v -- "$1" >/dev/null && exec "$@"
printf 'croft: There is no program "%s" inside the wall.\\n' "$1" >&2; exit 127`

/** `folder` is the wall's own, in Croft's home. */
export async function findBubblewrap(program: string, folder: string): Promise<Sandbox> {
  const bwrap = requireProgram(program, 'bubblewrap')
  const bash = requireProgram('bash', 'bash')

  const filter = systemCallFilter()
  if (!filter) throw new CroftError('no_wall', `There is no wall for ${process.arch} processors.`)
  const filterFile = join(folder, 'system-calls.bpf')
  await replaceFile(filterFile, filter, { mode: 0o600 })

  const system = placesOf(systemFolders)
  const isRoot = process.getuid?.() === 0
  const secrets = isRoot ? rootsSecrets() : []
  let restoring: Promise<string | undefined> | undefined

  function argumentsFor({ view, quarters, network, onTerminal, cwd }: Plan): string[] {
    const readable = [...system, ...view.readable]
    return [
      ...['--unshare-user', '--unshare-pid', '--unshare-ipc', '--die-with-parent'],
      ...['--cap-drop', 'ALL', '--seccomp', filterDescriptor],
      ...(network ? [] : ['--unshare-net']),
      // A new session has no terminal to type into, and no job control either.
      ...(onTerminal ? [] : ['--new-session']),
      ...mountArguments(
        { ...view, readable, covered: [...view.covered, ...secrets] },
        quarters.tmp,
      ),
      ...['--ro-bind-try', quarters.hatch, hatchInside],
      ...['--dev', '/dev', '--tmpfs', '/dev/shm', '--proc', '/proc'],
      // The kernel's settings ask only whether the writer is root.
      ...(isRoot ? ['--ro-bind', '/proc/sys', '/proc/sys'] : []),
      ...['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', cwd],
    ]
  }

  return {
    name: 'bubblewrap',
    seenInside: () => ({ hatch: hatchInside, tmp: '/tmp' }),

    async openLoopback() {
      const nsenter = findSystemProgram('nsenter')
      if (!nsenter) throw new Error('nsenter, of the package "util-linux", is not installed')
      return openLoopback(bwrap, nsenter)
    },

    async wrap(plan) {
      // Ctrl-C reaches bubblewrap too, which would end everything. So only the program hears it.
      const restore = plan.onTerminal ? await (restoring ??= findSignalRestorer()) : undefined
      const outside = `${restore ? "trap '' INT QUIT; " : ''}${closeStraysAndStart}`
      const { inert, active } = sortVariables(plan.environment)
      const settings = Object.entries(active).flatMap((pair) => ['--setenv', ...pair])

      return {
        file: bash,
        args: [
          ...[
            ...deafToSettings,
            '-c',
            outside,
            filterFile,
            ...(plan.network?.loopback.entrance ?? []),
          ],
          ...[bwrap, ...argumentsFor(plan), ...settings],
          ...['--', ...(restore ? [restore, defaultSignals] : [])],
          ...(isSurelyInside(plan) ? [] : ['/bin/sh', '-c', startOrExplain, 'croft']),
          ...plan.command,
        ],
        cwd: '/',
        env: inert,
      }
    },
  }
}

/** Saves a shell on the way to the commonest programs. */
function isSurelyInside({ command: [name = ''] }: Plan): boolean {
  return /^(\/usr)?\/bin\/\w+$/.test(name) ? isProgram(name) : name === 'bash'
}

/** Without any capability, root still owns these. */
function rootsSecrets(): string[] {
  const filesIn = (folder: string) =>
    isFolder(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []
  const hostKeys = filesIn('/etc/ssh').filter((path) => path.endsWith('_key'))
  const files = ['/etc/shadow', '/etc/shadow-', ...hostKeys, ...filesIn('/etc/ssl/private')]
  return files.flatMap((path) => realPathOf(path) ?? [])
}

function requireProgram(name: string, inPackage: string): string {
  const program = findSystemProgram(name)
  if (program) return program

  throw new CroftError('no_wall', `The program ${name} is not installed.`, {
    remedy: `Install the package "${inPackage}", as with sudo apt install ${inPackage}.`,
  })
}

const defaultSignals = '--default-signal=INT,QUIT'

/** No shell can undo the ignoring of a signal that it inherited, but GNU's env can. */
async function findSignalRestorer(): Promise<string | undefined> {
  const file = '/usr/bin/env'
  const trial = { file, args: [defaultSignals, '/bin/sh', '-c', ':'], cwd: '/', env: {} }
  return (await runErrand(trial, 10_000)).status === 0 ? file : undefined
}
