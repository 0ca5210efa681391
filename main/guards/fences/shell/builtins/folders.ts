import { posix } from 'node:path'
import { childOf } from '../disk.ts'
import { parseOptions } from '../options.ts'
import { copyOf, type State, valueOf } from '../state.ts'
import { type Model, printLines, printUnknown, type Step } from '../step.ts'
import { isKnown, unknown } from '../text.ts'
import { absolute, isOnTheWay, passThrough, placesOf } from '../touches.ts'

function moved(state: State, cwd: string): State {
  const after = copyOf(state)
  after.variables.set('OLDPWD', [state.cwd]).set('PWD', [cwd])
  return { ...after, cwd }
}

export function isSurelyFolder(step: Step, place: string): boolean {
  const {
    reading: { disk },
    state,
  } = step
  // Whether another agent's folder exists must not show in a verdict.
  if (disk.refusalAt(place) && !isOnTheWay(step, place)) return false

  const isThere = state.marks.has(`folder:${place}`) || disk.inspect(place)?.isDirectory() === true
  return isThere && disk.isSteady(place)
}

/** Every state in which a change of folder could leave the shell, its failure included. */
function changeFolder(step: Step, target: string, isPhysical: boolean): State[] {
  const { state } = step
  const failed = { ...state, succeeded: false, marks: new Set(state.marks).add('shell:strayed') }
  const searched = /^\.{0,2}(\/|$)/.test(target) ? [] : (valueOf(state, 'CDPATH')?.split(':') ?? [])
  const ends: State[] = []

  for (const path of [...searched.map((folder) => childOf(folder || '.', target)), target]) {
    const full = absolute(step, path || '.')
    if (!isKnown(full)) {
      passThrough(step, path)
      return [moved(state, unknown), failed]
    }

    // `..` first undoes the last name as it was spelled. If that fails, bash follows the links.
    const logical = posix.resolve(full)
    for (const cwd of isPhysical ? [] : [logical]) {
      const places = passThrough(step, cwd)
      const passed = full.includes('..') ? placesOf(step, full.slice(0, full.indexOf('..'))) : []
      ends.push(moved(state, cwd))
      if (places.length > 0 && [...places, ...passed].every((place) => isSurelyFolder(step, place)))
        return ends
    }

    const places = passThrough(step, full)
    if (isPhysical || full.includes('..')) ends.push(...places.map((place) => moved(state, place)))
    if (isPhysical && places.length > 0 && places.every((place) => isSurelyFolder(step, place)))
      return ends
  }
  return [...ends, failed]
}

export const cd: Model = (step, args) => {
  const { state } = step
  const options = parseOptions(args, '', true)
  const [operand, ...extra] = options.operands
  const variable = operand === undefined ? 'HOME' : operand === '-' ? 'OLDPWD' : undefined
  const target = variable ? valueOf(state, variable) : operand
  if (target === undefined) return undefined

  if (operand === '-') printLines(step, [target])
  else if (valueOf(state, 'CDPATH')) printUnknown(step)

  const isPhysical = options.has('P') || (state.marks.has('option:physical') && !options.has('L'))
  const named = state.marks.has('option:cdable_vars') ? valueOf(state, target) : undefined
  const ends = [target, ...(named ? [named] : [])].flatMap((path) =>
    changeFolder(step, path, isPhysical),
  )
  const mayFail = extra.length > 0 || options.given.some(({ name }) => !'LPe'.includes(name))
  return mayFail ? [...ends, state] : ends
}

/** `pushd` and `popd`. */
export const stackFolder: Model = (step, args, name) => {
  const { state } = step
  const stack = state.variables.get('DIRSTACK')?.slice(1) ?? []
  const [target] = args.filter((arg) => arg !== '--')
  const go = (path: string, rest: string[]) =>
    changeFolder(step, path, false).map((end) =>
      end.succeeded === false
        ? end
        : { ...end, variables: new Map(end.variables).set('DIRSTACK', [end.cwd, ...rest]) },
    )
  printUnknown(step)

  if (target !== undefined && /^[+-]/.test(target)) {
    // Turning the stack is not followed: it may end at any of its folders.
    const folders = [state.cwd, ...stack, ...args.slice(1)]
    return folders.flatMap((folder) => go(folder, [unknown]))
  }
  if (name === 'pushd' && target !== undefined) return go(target, [state.cwd, ...stack])

  const [top, ...rest] = stack
  if (top === undefined) return undefined
  return go(top, name === 'pushd' ? [state.cwd, ...rest] : rest)
}

export const pwd: Model = (step, args, name) => {
  const isPhysical = args.includes('-P') || name !== 'pwd'
  return printLines(step, [
    isPhysical ? (step.choose(placesOf(step, '.')) ?? unknown) : step.state.cwd,
  ])
}
