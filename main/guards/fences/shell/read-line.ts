import type { Home } from '../../../base/home/index.ts'
import type { Territory } from '../territory.ts'
import { openDisk } from './disk.ts'
import { createBudget, type Doubt } from './findings.ts'
import { run } from './interpreter.ts'
import { plainCommandsOf } from './plain-commands.ts'
import { invoke } from './programs/index.ts'
import { userName } from './programs/printers.ts'
import type { State } from './state.ts'
import { eachWay, endShell, type Reading } from './step.ts'
import { parseScript, unreadable } from './syntax.ts'
import { figure, silence, unknown, unknownStream } from './text.ts'
import { touch } from './touches.ts'
import { type LineTrace, startTrace } from './trace.ts'

export interface Setting {
  cwd: string
  agent: Reading['agent']
  home: Home
  territory: Territory
}

export interface Outcome {
  doubt?: Doubt
  hardLinked: string[]
  plainCommands?: string[][]
  trace: LineTrace
}

/** Follows a line through all the ways it could go. Throws a `Finding` where it must stop. */
export function readLine(line: string, setting: Setting): Outcome {
  // The line may not pass off a name of its own as a harmless figure.
  const { script, fault } = parseScript(line.replaceAll(figure, unknown))
  if (fault) throw unreadable(fault)

  const reading = startReading(setting)
  const scope = { reading, stdin: unknownStream, isCaptured: false, depth: 0 }
  const readOnce = () =>
    eachWay(scope, [firstState(line, setting.cwd, reading)], (step) => {
      touch(step, '.')
      return endShell(scope, run(script, [step.state], scope))
    })

  readOnce()
  if (reading.isConcurrent && reading.disk.linkCount() > 0) readOnce()

  return {
    doubt: reading.doubt,
    hardLinked: [...reading.hardLinked],
    plainCommands: plainCommandsOf(script),
    trace: reading.trace.finish(reading.disk),
  }
}

function startReading({ agent, home, territory, cwd }: Setting): Reading {
  const spend = createBudget()
  const ids = new Map<unknown, number>()
  const environment = {
    HOME: agent.home,
    PWD: cwd,
    TMPDIR: '/tmp',
    PATH: '/usr/local/bin:/usr/bin:/bin',
    SHELL: '/bin/bash',
    CROFT_HOME: home.root,
    CROFT_TOKEN: unknown,
    CROFT_SOCKET: unknown,
    USER: userName(),
    LOGNAME: userName(),
    ...Object.fromEntries(['HOSTNAME', 'LANG', 'TERM'].map((name) => [name, figure])),
  }

  return {
    disk: openDisk(territory, spend),
    spend,
    agent,
    environment: new Map(Object.entries(environment).map(([name, value]) => [name, [value]])),
    trace: startTrace(),
    isConcurrent: false,
    hardLinked: new Set(),
    packed: new Map(),
    calls: new Set(),
    idOf: (thing) => ids.get(thing) ?? ids.set(thing, ids.size).size - 1,
    run,
    invoke,
  }
}

function firstState(line: string, cwd: string, { environment }: Reading): State {
  const variables = new Map(environment)
    .set('0', ['bash'])
    .set('BASH', ['/bin/bash'])
    .set('IFS', [' \t\n'])
  if (/\$\{?_\b/.test(line)) variables.set('_', [unknown])

  const marks = new Set([...environment.keys()].map((name) => `export:${name}`))
  // Before bash 5.2, `.*` matches `..` too, and macOS has an older one.
  if (process.platform !== 'darwin') marks.add('option:globskipdots')
  return { cwd, variables, marks, functions: new Map(), out: silence }
}
