import { setMark, type State, valueOf } from '../state.ts'
import { doubt, endShell, inChild, type Model, runCode, type Step, tryCode } from '../step.ts'
import { isKnown, linesOf, type Stream, unknownStream } from '../text.ts'
import { readFile } from '../touches.ts'

export const shellNames = 'sh bash rbash dash ash zsh ksh mksh'

export function runScriptFile(step: Step, script: Stream): State[] {
  if (!script.loose) return runCode(step, script.text.replaceAll('\0', ''))

  // Which of the lines run, and in what order, is not known.
  for (const line of linesOf(script)) tryCode(step, line)
  doubt(step, 'unknown_command')
  return [step.state]
}

/** Leaves only what a new shell inherits. */
function startShell({ state }: Step, name: string): void {
  const isExported = (variable: string) => state.marks.has(`export:${variable}`)
  for (const variable of state.variables.keys())
    if (!isExported(variable) && variable !== '_') state.variables.delete(variable)
  for (const each of state.functions.keys()) if (!isExported(each)) state.functions.delete(each)
  for (const mark of state.marks) if (!/^(export|folder):/.test(mark)) state.marks.delete(mark)

  state.variables.set('PWD', [state.cwd]).set('IFS', [' \t\n'])
  for (const option of valueOf(state, 'BASHOPTS')?.split(':') ?? [])
    state.marks.add(`option:${option}`)
  setMark(
    state,
    'option:globskipdots',
    name === 'zsh' || (name === 'bash' && process.platform !== 'darwin'),
  )
  setMark(state, 'option:xpg_echo', name !== 'bash')
  if (name === 'zsh') state.marks.add('option:globstar')
}

export const shell: Model = (outer, args, name) =>
  inChild({ ...outer, isInCall: false, isInLoop: false }, (step) => {
    const { state } = step
    startShell(step, name)
    const startUp = [valueOf(state, 'BASH_ENV'), valueOf(state, 'ENV')]

    let flags = ''
    let at = 0
    for (; /^[+-]/.test(args[at] ?? ''); at++) {
      const arg = args[at] ?? ''
      if (/^--(version|help)$/.test(arg)) return [state]
      if (/^--(rcfile|init-file)$/.test(arg)) startUp.push(args[++at])
      if (arg.startsWith('--')) continue

      flags += arg
      if (/[oO]/.test(arg)) setMark(state, `option:${args[++at] ?? ''}`, arg.startsWith('-'))
    }

    const operands = args.slice(at)
    const first = flags.includes('s') && !flags.includes('c') ? undefined : operands.shift()
    const script = flags.includes('c') ? { text: first ?? '' } : readFile(step, first ?? '-')
    const ownName = flags.includes('c') ? operands.shift() : first
    state.variables
      .set('0', [ownName ?? name])
      .set('BASH_SOURCE', [ownName ?? ''])
      .set('@', operands)
    if (flags.includes('P')) state.marks.add('option:physical')

    const prelude = startUp.flatMap((path) => (path ? [`${readFile(step, path).text}\n`] : []))
    if (!args.every((arg, index) => index > at || isKnown(arg))) doubt(step, 'unknown_command')

    const reader = script === step.stdin ? { ...step, stdin: unknownStream } : step
    return endShell(
      step,
      runScriptFile(reader, { ...script, text: prelude.join('') + script.text }),
    )
  })
