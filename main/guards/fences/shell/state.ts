import type { Function as FunctionNode } from 'unbash'
import { limits } from './findings.ts'
import { figure, linesOf, someOf, type Stream, unknown } from './text.ts'

/** One way that the shell may stand at a point in the line. */
export interface State {
  /** As the shell spells it, so with its links. */
  cwd: string
  /**
   * A scalar is a list of one, and what was unset is empty. `@` holds the arguments, and names
   * with a colon hold the shell's own lists: `alias:ll`, `ref:name`, `shell:traps`.
   */
  variables: Map<string, string[]>
  /** What is switched on: `option:dotglob`, `export:NAME`, `folder:/made/by/the/line`. */
  marks: Set<string>
  functions: Map<string, { id: number; body: FunctionNode['body'] }>
  /** Of the last command. Mostly unknown, and then both branches are read. */
  succeeded?: boolean
  /** Set while commands are being skipped. */
  leaving?: { kind: 'exit' | 'return' | 'break' | 'continue'; levels: number }
  /** What it has printed, where something will read that. */
  out: Stream
}

export function copyOf(state: State): State {
  return {
    ...state,
    variables: new Map(state.variables),
    marks: new Set(state.marks),
    functions: new Map(state.functions),
  }
}

/** The name that a `declare -n` name stands for. */
export function referent(state: State, name: string): string {
  return state.variables.get(`ref:${name}`)?.[0] ?? name
}

export function valueOf(state: State, name: string): string | undefined {
  return state.variables.get(referent(state, name))?.[0]
}

export function assign(state: State, name: string, values: string[]): void {
  const target = referent(state, name)
  // A read-only variable may keep its value, and one with a case attribute changes it.
  const isAltered = state.marks.has(`altered:${target}`)
  const kept = values.map((value) => (value.length > limits.valueLength ? unknown : value))

  state.variables.set(target, isAltered ? [unknown] : kept)
  if (state.marks.has('option:allexport')) state.marks.add(`export:${target}`)
}

export function setMark(state: State, mark: string, isOn: boolean): void {
  if (isOn) state.marks.add(mark)
  else state.marks.delete(mark)
}

/** Gives these variables back the values that they had earlier. */
export function restore(state: State, earlier: State, names: string[]): State {
  if (names.length === 0) return state

  const restored = copyOf(state)
  for (const name of names) {
    const values = earlier.variables.get(name)
    if (values) restored.variables.set(name, values)
    else restored.variables.delete(name)
    setMark(restored, `export:${name}`, earlier.marks.has(`export:${name}`))
  }
  return restored
}

/** The parent, once a child process has ended: only output and new folders outlive it. */
export function afterChild(parent: State, child: State): State {
  const folders = [...child.marks].filter((mark) => mark.startsWith('folder:'))
  const marks = new Set([...parent.marks, ...folders])
  return { ...parent, marks, out: child.out, succeeded: undefined }
}

/** What decides where commands go, apart from values. */
function courseOf({ cwd, functions, leaving }: State): string {
  return JSON.stringify([cwd, leaving, [...functions].map(([name, { id }]) => [name, id])])
}

export function keyOf(state: State): string {
  return courseOf(state) + JSON.stringify([[...state.variables], [...state.marks], state.out])
}

/** Without repeats, and merged where there are too many. */
export function distinct(states: State[]): State[] {
  if (states.length < 2) return states

  const byKey = new Map<string, State>()
  for (const state of states) {
    const key = keyOf(state)
    const twin = byKey.get(key)
    const differs = twin !== undefined && twin.succeeded !== state.succeeded
    byKey.set(key, differs ? { ...state, succeeded: undefined } : state)
  }
  return byKey.size > limits.states ? widen([...byKey.values()]) : [...byKey.values()]
}

/** Fewer states that cover all of these, by forgetting the values in which they differ. */
export function widen(states: State[]): State[] {
  const byCourse = new Map<string, State>()
  for (const state of states) {
    const switches = [...state.marks].filter((mark) => !mark.startsWith('folder:'))
    const course = courseOf(state) + switches.sort().join()
    const other = byCourse.get(course)
    byCourse.set(course, other ? merge(other, state) : state)
  }
  return [...byCourse.values()]
}

function merge(first: State, second: State): State {
  const variables = new Map<string, string[]>()
  for (const name of new Set([...first.variables.keys(), ...second.variables.keys()])) {
    variables.set(name, mergeValues(first.variables.get(name), second.variables.get(name)))
  }

  const isSameOutput = first.out.text === second.out.text && !second.out.loose
  return {
    ...first,
    variables,
    marks: new Set([...first.marks].filter((mark) => second.marks.has(mark))),
    succeeded: undefined,
    out: isSameOutput ? first.out : someOf([...linesOf(first.out), ...linesOf(second.out)]),
  }
}

function mergeValues(first: string[] = [], second: string[] = []): string[] {
  if (first.length === second.length && first.every((value, at) => value === second[at]))
    return first
  return [...first, ...second].every((value) => /^[\d\uFDD1]*$/.test(value)) ? [figure] : [unknown]
}
