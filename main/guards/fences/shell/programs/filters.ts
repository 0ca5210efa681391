import { attachedPaths, mention, scanCode } from '../mentions.ts'
import { type Options, parseOptions } from '../options.ts'
import type { State } from '../state.ts'
import { doubt, type Model, print, printLines, printUnknown, type Step, tryCode } from '../step.ts'
import {
  figure,
  isExact,
  isKnown,
  linesOf,
  rows,
  silence,
  someOf,
  type Stream,
  unknownStream,
} from '../text.ts'
import { readFile, touch, writeFile } from '../touches.ts'
import { awkEdit, cutEdit, edited, type LineEdit, sedEdit } from './line-edits.ts'

/* Programs that open the files that they are handed and list no folder. */

/** Touches the operands, and any path in an option's value. */
export function touchFiles(step: Step, options: Options, args: string[]): void {
  for (const path of options.operands) if (path !== '-') touch(step, path)
  touchOptionValues(step, options, args)
}

export function touchOptionValues(step: Step, { given }: Options, args: string[]): void {
  for (const { name, value } of given) {
    if (value?.includes('/') && !/^(e|regexp)$/.test(name)) mention(step, value, value.length > 3)
    if (value && /filter|command|program/.test(name)) tryCode(step, value)
    if (/^files0?-from$/.test(name) && value !== undefined) {
      for (const path of linesOf(readFile(step, value))) touch(step, path, { depth: Infinity })
    }
  }
  for (const [at, arg] of args.entries()) {
    if (/^(-TT|--filter)$/.test(arg)) tryCode(step, args[at + 1] ?? '')
    if (arg.startsWith('-')) for (const path of attachedPaths(arg)) mention(step, path)
  }
}

export function inputsOf(step: Step, paths: string[]): Stream[] {
  if (!step.isCaptured) return []
  if (paths.length > 4) return [unknownStream]
  return paths.length === 0 ? [step.stdin] : paths.map((path) => readFile(step, path))
}

function printEdited(step: Step, paths: string[], edit: LineEdit | undefined): State[] {
  if (!edit) return printUnknown(step)
  for (const input of inputsOf(step, paths)) print(step, edited(step, input, edit))
  return [step.state]
}

const cut: Model = (step, args) => {
  const options = parseOptions(args, 'd delimiter f fields c characters b bytes output-delimiter')
  touchFiles(step, options, args)
  return printEdited(step, options.operands, cutEdit(options))
}

const cat: Model = (step, args) => {
  const options = parseOptions(args)
  touchFiles(step, options, args)

  if (options.given.length > 0) return printUnknown(step)
  for (const input of inputsOf(step, options.operands)) print(step, input)
  return undefined
}

/** Prints whole lines of its input, unless it is given one of the `altering` options. */
function selector(valued: string, altering: string): Model {
  return (step, args, name) => {
    const options = parseOptions(args, valued)
    touchFiles(step, options, args)
    for (const path of name === 'sort' || name === 'shuf' ? options.values('o output') : [])
      writeFile(step, path, unknownStream)

    if (options.has(altering)) return printUnknown(step)
    return print(step, someOf(inputsOf(step, options.operands).flatMap(linesOf)))
  }
}

function reader(valued = ''): Model {
  return (step, args) => {
    touchFiles(step, parseOptions(args, valued), args)
    return printUnknown(step)
  }
}

/** Reads and rewrites its files. */
const rewriter: Model = (step, args) => {
  const options = parseOptions(args)
  touchFiles(step, options, args)
  for (const path of options.operands) writeFile(step, path, unknownStream)
  return printUnknown(step)
}

/** Prints its input with a change that a line could use to disguise a path. */
function decoder(
  isDecoding: (options: Options) => boolean,
  decode: (text: string) => string,
): Model {
  return (step, args) => {
    const options = parseOptions(args, 'w wrap')
    touchFiles(step, options, args)

    for (const { text, loose } of inputsOf(step, options.operands)) {
      print(
        step,
        isDecoding(options) && isExact(text) && !loose ? { text: decode(text) } : unknownStream,
      )
    }
    return undefined
  }
}

const wc: Model = (step, args) => {
  const options = parseOptions(args, 'files0-from')
  touchFiles(step, options, args)
  return printLines(step, [[figure, ...options.operands].join(' ')])
}

const checksum: Model = (step, args) => {
  const options = parseOptions(args, 'a')
  touchFiles(step, options, args)

  const lists = options.has('c check')
    ? inputsOf({ ...step, isCaptured: true }, options.operands)
    : []
  for (const line of lists.flatMap(linesOf)) touch(step, line.replace(/^\S+ [ *]/, ''))
  return printLines(
    step,
    options.operands.map((path) => `${figure}  ${path}`),
  )
}

const tee: Model = (step, args) => {
  const options = parseOptions(args)
  for (const path of options.operands) writeFile(step, path, step.stdin, options.has('a append'))
  return print(step, step.stdin)
}

const touchCommand: Model = (step, args) => {
  const options = parseOptions(args, 'd date t r reference')
  touchOptionValues(step, options, args)
  for (const path of options.operands) writeFile(step, path, silence, true)
  return undefined
}

const dd: Model = (step, args) => {
  for (const arg of args) {
    if (arg.startsWith('of=')) writeFile(step, arg.slice(3), unknownStream)
    else if (arg.startsWith('if=') || !/^\w+=/.test(arg)) touch(step, arg.replace(/^if=/, ''))
  }
  return printUnknown(step)
}

/** Describes a link, and not what it leads to, unless told to follow. */
function describer(valued: string): Model {
  return (step, args) => {
    const options = parseOptions(args, valued)
    touchOptionValues(step, options, args)
    for (const path of options.operands)
      touch(step, path, { keepsLink: !options.has('L dereference') })
    return printUnknown(step)
  }
}

/** The program is the first operand, unless options give it or name its file. */
function programOf(
  step: Step,
  options: Options,
  inline: string,
  inFile: string,
): { code: string; paths: string[] } {
  const texts = [
    ...options.values(inline),
    ...options.values(inFile).map((path) => readFile(step, path).text),
  ]
  const paths = [...options.operands]
  return { code: texts.length > 0 ? texts.join('\n') : (paths.shift() ?? ''), paths }
}

const sed: Model = (step, args) => {
  const options = parseOptions(
    args.map((arg) => arg.replace(/^(-[a-zE]*?i).+/, '$1')),
    'e expression f file l',
  )
  const { code, paths } = programOf(step, options, 'e expression', 'f file')
  touchFiles(step, { ...options, operands: paths, given: [] }, [])
  step.reading.spend(code.length)
  if (!isKnown(code.charAt(0))) doubt(step, 'unknown_command')

  for (const [, path = ''] of code.matchAll(/(?<![a-hj-oq-z])[rRwW] *([^\n]+)/g))
    mention(step, path, path.startsWith('/'))
  for (const [, path = ''] of code.matchAll(/\b[a-z]*[rRwW] +([^\n ]*\/[^\n]*)/g))
    mention(step, path)
  for (const [, command = ''] of code.matchAll(/(?:^|[;{\n\d$/])\s?e +([^\n]+)/g))
    tryCode(step, command)
  // With a bare `e`, or as a flag of `s`, the text being edited is run.
  if (
    /(^|[;\n])\s*\d*e\s*($|;)|s([/|#,:@]).*\3[gipI\d]*e[gipI\d]*\s*($|[;}])/.test(
      code.slice(0, 2000),
    )
  )
    doubt(step, 'unknown_command')

  if (options.has('i in-place')) for (const path of paths) writeFile(step, path, unknownStream)
  return /^[\d,$]+[pdq]$/.test(code)
    ? print(step, someOf(inputsOf(step, paths).flatMap(linesOf)))
    : printEdited(
        step,
        paths,
        options.given.every(({ name }) => /^[eEr]$/.test(name)) ? sedEdit(code) : undefined,
      )
}

const awk: Model = (step, args) => {
  const options = parseOptions(args, 'F v f e i field-separator assign file source', true)
  const { code, paths } = programOf(step, options, 'e source', 'f file')
  const isSetting = (arg: string) => /^\w+=/.test(arg)

  for (const path of paths) if (!isSetting(path)) touch(step, path)
  for (const setting of [...options.values('v assign'), ...paths.filter(isSetting)]) {
    if (setting.includes('/')) mention(step, setting.replace(/^\w+=/, ''))
  }
  scanCode(step, code)

  // It may open or run whatever it is fed.
  if (/getline\s*<|system\s*\(|\|\s*"|\|\s*getline|ARGV/.test(code)) {
    scanCode(step, step.stdin.text)
    if (/system\s*\((?!\s*"[^"]*"\s*\))|<\s*\$|\|\s*"(ba)?sh/.test(code) || !isKnown(code))
      doubt(step, 'unknown_command')
  }
  return printEdited(step, paths, awkEdit(code, options))
}

const jq: Model = (step, args) => {
  const rest: string[] = []
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? ''
    if (/^--(slurp|raw|arg)file$/.test(arg)) touch(step, args[at + 2] ?? '')
    if (/^--(arg|argjson|(slurp|raw|arg)file)$/.test(arg)) at += 2
    else rest.push(arg)
  }

  const options = parseOptions(rest, 'f from-file L indent')
  const { paths } = programOf(step, options, '', 'f from-file')
  touchFiles(step, { ...options, operands: options.has('args jsonargs') ? [] : paths }, rest)
  return printUnknown(step)
}

const reverseLines = (text: string) =>
  text.replace(/.+/g, (line) => Array.from(line).reverse().join(''))

export const filters: [string, Model][] = [
  ...Object.entries({ cat, cut, wc, tee, dd, sed, jq, touch: touchCommand }),
  ...rows('awk gawk mawk nawk', awk),
  ...rows('head tail', selector('n lines c bytes', 'c bytes')),
  ['sort', selector('k key t field-separator o output S files0-from', 'files0-from')],
  ['uniq', selector('f s w', 'c count')],
  ['tac', selector('s separator', 's separator')],
  ['shuf', selector('n i o', 'e i')],
  ['rev', decoder(() => true, reverseLines)],
  [
    'base64',
    decoder(
      (options) => options.has('d decode'),
      (text) => Buffer.from(text, 'base64').toString(),
    ),
  ],
  [
    'xxd',
    decoder(
      (options) => options.has('r') && options.has('p'),
      (text) => Buffer.from(text.replace(/\s/g, ''), 'hex').toString(),
    ),
  ],

  ['paste', reader('d delimiters')],
  ['stat', describer('c format printf')],
  ['file', describer('m f F')],
  ...rows('join column', reader('t s')),
  ...rows('md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum shasum', checksum),
  ...rows(
    'nl od hexdump strings fold fmt expand unexpand comm cmp pr less more df bc numfmt tsort zcat base32 iconv split csplit',
    reader(),
  ),
  ...rows('truncate shred mkfifo dos2unix unix2dos', rewriter),
]
