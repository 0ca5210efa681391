import type { ParsedScript, Statement, SyntaxNode } from 'unbash'
import type { Disk } from './disk.ts'
import { type Doubt, limits, type Spend, tooDeep } from './findings.ts'
import { afterChild, copyOf, distinct, type State } from './state.ts'
import { parseScript, unreadable } from './syntax.ts'
import {
  isKnown,
  joinStreams,
  silence,
  someOf,
  linesOf,
  type Stream,
  unknownStream,
} from './text.ts'
import type { Tracer, Treatment } from './trace.ts'

/** What is shared by all of one line's reading. */
export interface Reading {
  disk: Disk
  spend: Spend
  agent: { name: string; home: string }
  /** The variables with which the line starts. */
  environment: ReadonlyMap<string, string[]>
  /** The first thing that could not be decided. The reading goes on, in case of a refusal. */
  doubt?: Doubt
  trace: Tracer
  /** Whether any commands run side by side, so that a later link may serve an earlier path. */
  isConcurrent: boolean
  /** Files with several names, to be compared with the fenced ones afterwards. */
  hardLinked: Set<string>
  /** What the line has put in archives: each member's name, by its absolute path. */
  packed: Map<string, string>
  /** The functions and scripts that are running, to notice recursion. */
  calls: Set<string>
  /** Numbers temporary files and function bodies. */
  idOf(thing: SyntaxNode | string): number
  /** The interpreter, for the parts that it is itself made of. */
  run(node: Runnable, states: State[], scope: Scope): State[]
  invoke(step: Step, words: string[]): State[]
}

export type Runnable =
  Statement['command'] | ParsedScript | Extract<SyntaxNode, { type: 'CompoundList' }>

/** What surrounds a command. */
export interface Scope {
  reading: Reading
  stdin: Stream
  /** Whether anything reads what it prints. */
  isCaptured: boolean
  depth: number
  isInLoop?: boolean
  isInCall?: boolean
  /** What the program that is being read does with its paths. */
  treatment?: Treatment
}

/** One command being read in one state, which is its own to change. */
export interface Step extends Scope {
  state: State
  /** Takes one of the options. The command is read again for each of the others. */
  choose<Option>(options: readonly Option[]): Option | undefined
}

/** A model of a builtin or a program. It changes the step's state, or returns the states it ends in. */
export type Model = (step: Step, args: string[], name: string) => State[] | undefined

/** Reads one command in each state, once for each combination of the choices that it makes. */
export function eachWay(scope: Scope, states: State[], read: (step: Step) => State[]): State[] {
  const ends: State[] = []

  for (const state of states) {
    const trail: { taken: number; count: number }[] = []
    do {
      let at = 0
      const choose = <Option>(options: readonly Option[]) => {
        if (options.length < 2) return options[0]
        const choice = (trail[at++] ??= { taken: 0, count: options.length })
        return options[Math.min(choice.taken, options.length - 1)]
      }
      scope.reading.spend(15 + (state.variables.size + state.marks.size + state.functions.size) / 4)
      ends.push(...read({ ...scope, state: { ...copyOf(state), succeeded: undefined }, choose }))
    } while (advance(trail))
  }
  return settle(scope, ends)
}

function advance(trail: { taken: number; count: number }[]): boolean {
  for (let last = trail.at(-1); last; last = trail.at(-1)) {
    if (++last.taken < last.count) return true
    trail.pop()
  }
  return false
}

/** `distinct`, paid for by the size of what it compares. */
export function settle({ reading }: Scope, states: State[]): State[] {
  if (states.length < 2) return states

  for (const { variables, marks, out } of states) {
    let size = out.text.length + 30 * marks.size
    for (const values of variables.values()) for (const value of values) size += value.length + 30
    reading.spend(size / 100)
  }
  return distinct(states)
}

export function deeper<Outer extends Scope>(scope: Outer): Outer {
  if (scope.depth >= limits.depth) throw tooDeep()
  return { ...scope, depth: scope.depth + 1 }
}

export function doubt({ reading }: Scope, kind: Doubt): void {
  reading.doubt ??= kind
  reading.trace.doubts.add(kind)
}

/** Returns the step's state, for a command that ends with this. */
export function print(step: Step, stream: Stream): State[] {
  if (step.isCaptured) {
    step.reading.spend((step.state.out.text.length + stream.text.length) / 50)
    step.state.out = joinStreams(step.state.out, stream)
  }
  return [step.state]
}

export function printLines(step: Step, lines: string[]): State[] {
  return print(step, { text: lines.map((line) => `${line}\n`).join('') })
}

export function printUnknown(step: Step): State[] {
  return print(step, unknownStream)
}

/** Reads something that runs in a process of its own. */
export function inChild(step: Step, read: (child: Step) => State[]): State[] {
  const child = deeper({ ...step, state: copyOf(step.state) })
  return settle(
    step,
    read(child).map((end) => afterChild(step.state, end)),
  )
}

/** Reads a command that is run any number of times, as by `xargs`. */
export function runEach(step: Step, commands: string[][]): State[] {
  const printed = commands.flatMap((words) =>
    eachWay(deeper(step), [{ ...step.state, out: silence }], (own) =>
      step.reading.invoke(own, words),
    ),
  )
  return print(step, someOf(printed.flatMap(({ out }) => linesOf(out))))
}

/** Reads text that the shell would run, in the step's own shell. */
export function runCode(step: Step, code: string): State[] {
  step.reading.spend(10 + code.length / 4)
  const { script, fault } = parseScript(code)

  if (!isKnown(code)) doubt(step, 'unknown_command')
  else if (fault) throw unreadable(fault)
  return step.reading.run(script, [step.state], deeper(step))
}

/** Reads text that may or may not be shell. It can bring a refusal, but no doubt. */
export function tryCode(step: Step, code: string): void {
  const { reading } = step
  reading.spend(10 + code.length / 4)
  const { script, fault } = parseScript(code)
  if (fault || reading.calls.has(code)) return

  const [earlier, traced] = [reading.doubt, new Set(reading.trace.doubts)]
  reading.calls.add(code)
  reading.run(script, [step.state], deeper({ ...step, isCaptured: false }))
  reading.calls.delete(code)
  reading.doubt = earlier
  reading.trace.doubts = traced
}

/** Reads the traps that were set, as a shell ends. */
export function endShell(scope: Scope, states: State[]): State[] {
  return states.flatMap((state) => {
    const traps = state.variables.get('shell:traps') ?? []
    if (traps.length === 0) return [state]

    return eachWay(scope, [{ ...state, leaving: undefined }], (step) => {
      step.state.variables.delete('shell:traps')
      return runCode(step, traps.join('\n'))
    })
  })
}
