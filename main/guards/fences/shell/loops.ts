import type { ArithmeticFor, For, Select, While } from 'unbash'
import { assign, keyOf, type State, widen } from './state.ts'
import { doubt, eachWay, type Scope, settle, type Step } from './step.ts'
import { figure, isExact } from './text.ts'
import { expandWord, readArithmetic } from './words.ts'

/** After so many rounds the values that still change are forgotten, and then the loop is given up. */
const exactRounds = 4
const mostRounds = 10

export function readLoop(
  node: For | Select | While | ArithmeticFor,
  states: State[],
  outer: Scope,
): State[] {
  const scope = { ...outer, isInLoop: true }
  const { run } = scope.reading

  if (node.type === 'While') {
    return repeat(scope, states, (current, done) => {
      const tested = run(node.clause, current, scope)
      done.push(...tested)
      return run(node.body, tested, scope)
    })
  }
  if (node.type === 'ArithmeticFor') {
    return repeat(scope, states, (current, done) => {
      const counted = eachWay(scope, current, (step) => {
        for (const part of [node.initialize, node.test, node.update]) readArithmetic(step, part)
        return [step.state]
      })
      done.push(...counted)
      return run(node.body, counted, scope)
    })
  }
  return eachWay(scope, states, (step) => readFor(step, node))
}

function readFor(step: Step, node: For | Select): State[] {
  const { marks, variables } = step.state
  marks.delete('shell:sampled')
  const items = node.wordlist?.flatMap((word) => expandWord(step, word)) ?? variables.get('@') ?? []
  // The files that a pattern is to match may be made by an earlier program.
  if (items.length === 0 && node.wordlist?.length) items.push(figure)
  const isCounted = !marks.delete('shell:sampled') && node.type === 'For' && items.every(isExact)

  const round = (states: State[], item: string) => {
    const entered = eachWay(step, states, ({ state }) => {
      assign(state, node.name.value, [item])
      return [state]
    })
    return step.reading.run(node.body, entered, step)
  }

  if (!isCounted) {
    return repeat(step, [step.state], (current, done) => {
      done.push(...current)
      return items.flatMap((item) => round(current, item))
    })
  }

  const done: State[] = []
  const last = items.reduce((current, item) => goingOn(round(current, item), done), [step.state])
  return finish(step, [...done, ...last])
}

/** Goes round until no new state turns up. A round adds to `done` the states that may leave. */
function repeat(
  scope: Scope,
  states: State[],
  round: (current: State[], done: State[]) => State[],
): State[] {
  const { disk, spend } = scope.reading
  const seen = new Set<string>()
  const done: State[] = []
  let current = states

  for (let count = 0; ; count++) {
    const fresh = current.filter((state) => {
      const key = `${disk.linkCount()} ${keyOf(state)}`
      spend(key.length / 100)
      return !seen.has(key) && seen.add(key)
    })
    if (fresh.length === 0) break
    if (count === mostRounds) {
      doubt(scope, 'too_complex')
      break
    }

    const next = settle(scope, goingOn(round(fresh, done), done))
    current = count >= exactRounds - 1 ? widen([...fresh, ...next]) : next
  }
  return finish(scope, done)
}

/** The states that go round again. The others are added to `done`. */
function goingOn(states: State[], done: State[]): State[] {
  return states.flatMap((state) => {
    const { leaving } = state
    if (!leaving || (leaving.kind === 'continue' && leaving.levels === 1))
      return [{ ...state, leaving: undefined }]
    done.push(state)
    return []
  })
}

function finish(scope: Scope, states: State[]): State[] {
  const ends = states.flatMap((state): State[] => {
    const { leaving } = state
    const after = { ...state, succeeded: undefined, leaving: undefined }
    if (leaving?.kind === 'exit' || leaving?.kind === 'return') return [state]

    // More levels than there are loops end at the outermost.
    return leaving && leaving.levels > 1
      ? [after, { ...state, leaving: { ...leaving, levels: leaving.levels - 1 } }]
      : [after]
  })
  return settle(scope, ends)
}
