import {
  type AndOr,
  type Case,
  forEachChild,
  type If,
  type Pipeline,
  type Statement,
  type SyntaxNode,
  type TestCommand,
} from 'unbash'
import { matchLinkName, testFile } from './builtins/tests.ts'
import { readLoop } from './loops.ts'
import { withRedirects } from './redirects.ts'
import { readCommand } from './simple-command.ts'
import { afterChild, assign, type State } from './state.ts'
import {
  deeper,
  doubt,
  eachWay,
  endShell,
  type Runnable,
  type Scope,
  settle,
  type Step,
} from './step.ts'
import { joinStreams, linesOf, silence, someOf, unknown, unknownStream } from './text.ts'
import { expandPattern, expandText, readArithmetic, readSubscripts } from './words.ts'

/** The states in which a piece of shell may end, from those in which it may start. */
export function run(node: Runnable, states: State[], scope: Scope): State[] {
  const active = states.filter(({ leaving }) => !leaving)
  if (active.length === 0) return states

  return [...states.filter(({ leaving }) => leaving), ...runActive(node, active, scope)]
}

function runActive(node: Runnable, states: State[], scope: Scope): State[] {
  const inPlace = (read: (step: Step) => void) =>
    eachWay(scope, states, (step) => {
      read(step)
      return [step.state]
    })

  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return node.commands.reduce(
        (current, statement) => runStatement(statement, current, scope),
        states,
      )
    case 'Command':
      return eachWay(scope, states, (step) => readCommand(step, node))
    case 'AndOr':
      return runAndOr(node, states, scope)
    case 'Pipeline':
      return runPipeline(node, states, scope)
    case 'BraceGroup':
      return run(node.body, states, deeper(scope))
    case 'Subshell':
      return runSubshell(node.body, states, scope)
    case 'Coproc':
      scope.reading.isConcurrent = true
      return runSubshell(node.body, states, { ...scope, stdin: unknownStream })
    case 'Redirected':
      return eachWay(scope, states, (step) =>
        withRedirects(step, node.redirects, (inner) => run(node.command, [inner.state], inner)),
      )
    case 'If':
      return runIf(node, states, deeper(scope))
    case 'Case':
      return runCase(node, states, deeper(scope))
    case 'Function':
      return inPlace((step) => {
        step.state.functions.set(node.name.value, { id: scope.reading.idOf(node), body: node.body })
        if (node.name.value === 'command_not_found_handle') doubt(step, 'unknown_command')
      })
    case 'TestCommand':
      return inPlace((step) => readTest(step, node))
    case 'ArithmeticCommand':
      return inPlace((step) => readArithmetic(step, node.expression))
    default:
      return readLoop(node, states, deeper(scope))
  }
}

function runStatement({ command, background }: Statement, states: State[], scope: Scope): State[] {
  if (!background) return run(command, states, scope)

  scope.reading.isConcurrent = true
  return runSubshell(command, states, scope)
}

function runSubshell(node: Runnable, states: State[], scope: Scope): State[] {
  const ends = states.flatMap((state) => {
    if (state.leaving) return [state]
    return endShell(scope, run(node, [state], deeper(scope))).map((end) => afterChild(state, end))
  })
  return settle(scope, ends)
}

/** The states that may have this outcome, now known to have it. */
function having(states: State[], succeeded: boolean): State[] {
  return states
    .filter((state) => state.succeeded !== !succeeded)
    .map((state) => ({ ...state, succeeded }))
}

function runAndOr({ commands, operators }: AndOr, states: State[], scope: Scope): State[] {
  return commands.reduce((current, command, at) => {
    if (at === 0) return run(command, current, scope)

    const goesOn = operators[at - 1] === '&&'
    // A command that failed may not have printed what it usually does.
    const entering = having(current, goesOn).map((state) =>
      goesOn || states.some(({ out }) => out.text === state.out.text)
        ? state
        : { ...state, out: someOf(linesOf(state.out)) },
    )
    return settle(scope, [...having(current, !goesOn), ...run(command, entering, scope)])
  }, states)
}

function runIf(node: If, states: State[], scope: Scope): State[] {
  const ends: State[] = []
  let untaken = states

  for (const { clause, then } of [node, ...node.elif]) {
    const tested = run(clause, untaken, scope)
    ends.push(...run(then, having(tested, true), scope))
    untaken = having(tested, false)
  }
  const rest = node.else
    ? run(node.else, untaken, scope)
    : untaken.map((state) => ({ ...state, succeeded: true }))
  return settle(scope, [...ends, ...rest])
}

function runCase({ word, items }: Case, states: State[], scope: Scope): State[] {
  return eachWay(scope, states, (step) => {
    const subject = expandText(step, word)
    const ends: State[] = []
    let untaken = [step.state]
    let carried: State[] = []

    for (const { pattern, body, terminator } of items) {
      const matches = pattern.map((each) => matchLinkName(step, subject, expandPattern(step, each)))
      const entering = matches.every((match) => match === false)
        ? carried
        : [...untaken, ...carried]
      const after = run(body, settle(scope, entering), scope)

      if (matches.includes(true)) untaken = []
      if (terminator === ';;&') untaken = [...untaken, ...after]
      carried = terminator === ';&' ? after : []
      ends.push(...after)
    }
    return [...ends, ...untaken]
  })
}

function runPipeline({ commands, prefixes }: Pipeline, states: State[], scope: Scope): State[] {
  const [first] = commands
  if (first && commands.length === 1) {
    const isNegated = prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1
    return run(first, states, scope).map((end) =>
      isNegated && end.succeeded !== undefined ? { ...end, succeeded: !end.succeeded } : end,
    )
  }

  scope.reading.isConcurrent = true
  const ends = states.flatMap((state) => {
    let fed: State[] = [{ ...state, out: scope.stdin }]
    for (const [at, command] of commands.entries()) {
      const isLast = at === commands.length - 1
      const runStage = isLast && state.marks.has('option:lastpipe') ? run : runSubshell
      const stageScope = { ...scope, isCaptured: scope.isCaptured || !isLast }

      const next = fed.flatMap((each) =>
        runStage(command, [{ ...each, out: silence }], { ...stageScope, stdin: each.out }),
      )
      fed = settle(scope, next)
    }
    return fed.map((end) => ({ ...end, out: joinStreams(state.out, end.out) }))
  })
  return settle(scope, ends)
}

function readTest(step: Step, { expression }: TestCommand): void {
  const pending: SyntaxNode[] = [expression]

  for (const node of pending) {
    if (node.type === 'Word') readSubscripts(step, expandText(step, node))
    else if (node.type === 'TestUnary') {
      const outcome = testFile(step, node.operator, expandText(step, node.operand))
      if (node === expression) step.state.succeeded = outcome
    } else if (
      node === expression &&
      node.type === 'TestBinary' &&
      /^(==?|!=)$/.test(node.operator)
    ) {
      const matches = matchLinkName(
        step,
        expandText(step, node.left),
        expandPattern(step, node.right),
      )
      if (matches !== undefined) step.state.succeeded = matches === (node.operator !== '!=')
    } else forEachChild(node, (child) => pending.push(child))

    if (node.type === 'TestBinary' && node.operator === '=~')
      assign(step.state, 'BASH_REMATCH', [unknown])
  }
}
