import { expandGlob } from '../globs.ts'
import { parseOptions } from '../options.ts'
import { echo, opaque, printf } from '../programs/printers.ts'
import { runScriptFile } from '../programs/shells.ts'
import { restore, type State } from '../state.ts'
import { doubt, inChild, type Model, printLines, printUnknown, runCode, deeper } from '../step.ts'
import { rows } from '../text.ts'
import { readFile, touch } from '../touches.ts'
import { cd, pwd, stackFolder } from './folders.ts'
import { test } from './tests.ts'
import {
  calculate,
  declare,
  declarers,
  getopts,
  mapfile,
  read,
  set,
  shift,
  shopt,
  unset,
} from './variables.ts'

const leave: Model = (step, [levels], name) => {
  const kind = name as NonNullable<State['leaving']>['kind']
  const isInPlace = kind === 'exit' || (kind === 'return' ? step.isInCall : step.isInLoop)
  if (isInPlace) step.state.leaving = { kind, levels: Number(levels) || 1 }
  return undefined
}

const source: Model = (step, args) => {
  const [path = '', ...given] = args.filter((arg, at) => at > 0 || arg !== '--')
  const before = { ...step.state, variables: new Map(step.state.variables) }
  if (given.length > 0) step.state.variables.set('@', given)

  return runScriptFile({ ...step, isInCall: true }, readFile(step, path)).map((end) => ({
    ...restore(end, before, given.length > 0 ? ['@'] : []),
    leaving: end.leaving?.kind === 'return' ? undefined : end.leaving,
  }))
}

/** A trap is read where it is set and again as the shell ends. */
const trap: Model = (step, args) => {
  const [code, ...signals] = parseOptions(args, '', true).operands
  if (code === undefined || code === '-' || signals.length === 0) return undefined

  const { variables } = step.state
  const ends = inChild({ ...step, isCaptured: false }, (child) => runCode(child, code))
  // These run between commands, where they could change what the next one means.
  if (
    signals.some((signal) => /DEBUG|RETURN|ERR/i.test(signal)) &&
    /\b(cd|pushd|eval)\b|=|\$/.test(code.replace(/\$(\?|LINENO)/g, ''))
  ) {
    doubt(step, 'unknown_command')
  }

  const traps = [...new Set(variables.get('shell:traps')).add(code)]
  return ends.map((end) => ({ ...end, variables: new Map(variables).set('shell:traps', traps) }))
}

const alias: Model = (step, args) => {
  for (const [name = '', ...text] of args.map((arg) => arg.split('='))) {
    if (text.length > 0) step.state.variables.set(`alias:${name}`, [text.join('=')])
  }
  return undefined
}

/** `command` and `builtin`, which pass over functions. */
const direct: Model = (step, args) => {
  const options = parseOptions(args, '', true)
  const [name, ...rest] = options.operands
  if (options.has('v V'))
    return printLines(
      step,
      options.operands.map((program) => `/usr/bin/${program}`),
    )
  if (name === undefined) return undefined

  const builtin = builtins.get(name)
  if (builtin) step.reading.trace.command(options.operands)
  return builtin ? builtin(deeper(step), rest, name) : step.reading.invoke(step, options.operands)
}

const exec: Model = (step, args) => {
  const options = parseOptions(args, 'a', true)
  if (options.operands.length === 0) {
    // The shell's own streams have changed, and what flows through them is no longer followed.
    return printUnknown(step)
  }
  return step.reading.invoke(
    step,
    options.has('c') ? ['env', '-i', ...options.operands] : options.operands,
  )
}

/** These change what a name runs, or run what was run before. */
const rebind: Model = (step, args, name) => {
  for (const arg of args) touch(step, arg)
  if (name !== 'hash' || args.some((arg) => /^-\w*p/.test(arg))) doubt(step, 'unknown_command')
  return undefined
}

const compgen: Model = (step, args) => {
  const options = parseOptions(args, 'G W A C F P S X o')
  for (const start of options.operands) touch(step, start)
  for (const pattern of options.values('G')) expandGlob(step, pattern)
  if (options.has('W C F')) doubt(step, 'unknown_command')
  return printUnknown(step)
}

export const builtins: ReadonlyMap<string, Model> = new Map<string, Model>([
  ...Object.entries({
    cd,
    pwd,
    echo,
    printf,
    read,
    set,
    shift,
    shopt,
    unset,
    getopts,
    trap,
    alias,
    exec,
    compgen,
  }),
  ...rows<Model>([...declarers].join(' '), declare),
  ...rows('pushd popd', stackFolder),
  ...rows('test [', test),
  ...rows('mapfile readarray', mapfile),
  ...rows('exit return break continue', leave),
  ...rows('source .', source),
  ...rows('command builtin', direct),
  ...rows('hash enable fc', rebind),
  ...rows<Model>(': true false wait disown unalias', () => undefined),
  ...rows<Model>('type jobs dirs times ulimit umask help kill', opaque),
  ['let', calculate],
  ['eval', (step, args) => runCode(step, args.slice(args[0] === '--' ? 1 : 0).join(' '))],
])
