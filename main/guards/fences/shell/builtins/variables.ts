import { assignText } from '../assignments.ts'
import { parseOptions } from '../options.ts'
import { assign, referent, setMark, type State } from '../state.ts'
import { doubt, type Model, printUnknown, type Step } from '../step.ts'
import { figure, isKnown, linesOf, names, unknown } from '../text.ts'
import { anyLine, readSubscripts, separatorsOf } from '../words.ts'

export const declarers = new Set(names('declare typeset local export readonly'))

interface Declared {
  name: string
  carryOut?: () => void
}

export function declare(
  step: Step,
  args: (string | Declared)[],
  builtin: string,
): State[] | undefined {
  const { state } = step
  const isFlag = (arg: string | Declared): arg is string =>
    typeof arg === 'string' && /^[+-]/.test(arg)
  const flags = args
    .filter(isFlag)
    .filter((flag) => flag.startsWith('-'))
    .join('')
  const isLocal = step.isInCall && !/export|readonly/.test(builtin) && !flags.includes('g')
  if (args.every(isFlag) || flags.includes('p')) return printUnknown(step)

  for (const arg of args.filter((each) => !isFlag(each))) {
    const { name, carryOut } = typeof arg === 'string' ? declaredBy(step, arg) : arg
    if (!isKnown(name)) doubt(step, 'unknown_command')

    if (isLocal) {
      state.variables.set('shell:locals', [
        ...new Set(state.variables.get('shell:locals')).add(name).add(`ref:${name}`),
      ])
      if (!carryOut) state.variables.set(name, [])
    }
    if (flags.includes('i')) state.marks.add(`integer:${name}`)
    if (flags.includes('A')) state.marks.add(`sparse:${name}`)
    if (/[luc]/.test(flags)) state.marks.add(`altered:${name}`)
    carryOut?.()

    if (builtin === 'readonly' || flags.includes('r')) state.marks.add(`altered:${name}`)
    if (builtin === 'export' || flags.includes('x'))
      setMark(state, `export:${name}`, !flags.includes('n'))
    else if (flags.includes('n')) {
      const target = state.variables.get(name)?.[0] ?? ''
      state.variables.set(`ref:${name}`, [/^\w+$/.test(target) ? referent(state, target) : unknown])
      if (!/^\w+$/.test(target)) doubt(step, 'unknown_path')
    } else if (args.includes('+x')) state.marks.delete(`export:${name}`)
  }
  return undefined
}

function declaredBy(step: Step, text: string): Declared {
  const [name = '', ...rest] = text.split('=')
  if (rest.length === 0) return { name }

  const isFollowed = !name.endsWith('+') && !rest[0]?.startsWith('(')
  const bare = name.replace(/\+$/, '')
  if (!isFollowed) readSubscripts(step, `a[${rest.join('=')}]`)
  return {
    name: bare,
    carryOut: () => assignText(step, bare, isFollowed ? rest.join('=') : unknown),
  }
}

export const unset: Model = (step, args) => {
  const { state } = step
  const options = parseOptions(args)

  for (const name of options.operands) {
    readSubscripts(step, name)
    if (!isKnown(name)) doubt(step, 'unknown_command')

    if (options.has('f') || !state.variables.has(name)) state.functions.delete(name)
    if (name.includes('[')) state.marks.add(`sparse:${name.replace(/\[.*/s, '')}`)
    else if (options.has('n')) state.variables.delete(`ref:${name}`)
    else if (!options.has('f')) assign(state, name, [])
  }
  return undefined
}

/** Which line is read is not followed: it may be any. */
export const read: Model = (step, args) => {
  const options = parseOptions(args, 'a d i n N p t u', true)
  const isByLine =
    !options.has('n N u') && options.values('d').every((delimiter) => delimiter === '')
  // After a first read there may be nothing left, and a figure stands for that.
  const input = step.state.marks.has('shell:has-read')
    ? { text: `${step.stdin.text}\n${figure}` }
    : step.stdin
  step.state.marks.add('shell:has-read')
  const raw = isByLine ? anyLine(step, input) : unknown
  const line = options.has('r') ? raw : raw.replace(/\\(.)/g, '$1')

  const separators = separatorsOf(step)
  const isSeparator = (character: string) => separators.includes(character)
  const isBlank = (character: string) => isSeparator(character) && /\s/.test(character)
  let rest = isKnown(separators) ? line : unknown
  step.reading.spend(line.length / 5)

  function take(isLast: boolean): string {
    if (!isKnown(rest)) return isLast ? rest : unknown

    let [start, end] = [0, rest.length]
    while (start < end && isBlank(rest.charAt(start))) start++
    if (isLast) while (end > start && isBlank(rest.charAt(end - 1))) end--
    else for (end = start; end < rest.length && !isSeparator(rest.charAt(end));) end++

    const field = rest.slice(start, end)
    rest = rest.slice(end + 1)
    return field
  }

  const [array] = options.values('a')
  if (array !== undefined) {
    const fields = [take(false)]
    while (rest !== '' && isKnown(rest)) fields.push(take(false))
    assign(step.state, array, fields)
    return undefined
  }

  const targets = options.operands.length > 0 ? options.operands : ['REPLY']
  for (const [at, name] of targets.entries())
    assignText(step, name, take(at === targets.length - 1))
  return undefined
}

export const mapfile: Model = (step, args) => {
  const options = parseOptions(args, 'd n O s u C c', true)
  const name = options.operands[0] ?? 'MAPFILE'
  if (options.has('C')) doubt(step, 'unknown_command')
  if (step.stdin.loose || options.has('O s')) step.state.marks.add(`sparse:${name}`)

  const isByLine = !options.has('u') && options.values('d').every((delimiter) => delimiter === '')
  assign(step.state, name, isByLine ? linesOf(step.stdin) : [unknown])
  return undefined
}

const setLetters: Record<string, string> = { f: 'noglob', P: 'physical', a: 'allexport' }

export const set: Model = (step, args) => {
  const { state } = step
  if (args.length === 0) return printUnknown(step)

  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? ''
    if (arg === '--' || !/^[+-]/.test(arg)) {
      state.variables.set('@', args.slice(arg === '--' ? at + 1 : at))
      break
    }
    for (const letter of arg.slice(1)) {
      const option = letter === 'o' ? args[++at] : setLetters[letter]
      if (option) setMark(state, `option:${option}`, arg.startsWith('-'))
    }
  }
  return undefined
}

export const shopt: Model = (step, args) => {
  const options = parseOptions(args)
  if (!args.every(isKnown)) doubt(step, 'unknown_command')
  if (!options.has('s u')) return printUnknown(step)

  for (const name of options.operands) setMark(step.state, `option:${name}`, options.has('s'))
  return undefined
}

export const shift: Model = ({ state }, [count = '1']) => {
  const args = state.variables.get('@') ?? []
  if (!args.every(isKnown) || !/^\d+$/.test(count))
    state.variables.set('@', [...new Set(args).add(unknown)])
  else if (Number(count) <= args.length) state.variables.set('@', args.slice(Number(count)))
  return undefined
}

export const getopts: Model = (step, [, name = '', ...given]) => {
  const args = given.length > 0 ? given : (step.state.variables.get('@') ?? [])
  assign(step.state, name, [figure])
  assign(step.state, 'OPTARG', [step.choose(args.map((arg) => arg.replace(/^-./, ''))) ?? ''])
  return undefined
}

/** `let`. */
export const calculate: Model = (step, args) => {
  for (const arg of args) {
    readSubscripts(step, arg)
    const name = /^\s*(?:\+\+|--)?(\w+)\s*(?:[-+*/%]?=|\+\+|--|$)/.exec(arg)?.[1]
    if (name) assign(step.state, name, [figure])
  }
  return undefined
}
