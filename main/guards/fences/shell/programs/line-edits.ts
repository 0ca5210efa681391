import type { Options } from '../options.ts'
import type { Step } from '../step.ts'
import { isExact, type Stream, unknown } from '../text.ts'

/*
 * The simplest uses of sed, cut, awk and grep, worked out in full, since lines often make file
 * names with them. For any other use there is no edit, and the output is unknown.
 */

/** A line's replacement, or undefined if it is dropped. */
export type LineEdit = (line: string) => string | undefined

const longestLine = 200

export function edited(step: Step, input: Stream, edit: LineEdit | undefined): Stream {
  if (!edit) return { text: unknown }

  const lines = input.text.split('\n')
  if (lines.at(-1) === '') lines.pop()
  step.reading.spend(input.text.length / 5)

  const results = lines.flatMap(
    (line) => (isExact(line) && line.length <= longestLine ? edit(line) : unknown) ?? [],
  )
  return { ...input, text: results.map((line) => `${line}\n`).join('') }
}

/** Only what reads alike in every dialect, and has too few stars to backtrack far. */
export function plainExpression(source: string, flags = ''): RegExp | undefined {
  const isPlain = /^\^?(?:(?:[\w ,:=@/.-]|\\[./]|\[\^?[\w ./]+\])\*?)*\$?$/.test(source)
  return isPlain && source !== '' && source.length < 100 && source.split('*').length < 3
    ? new RegExp(source, flags)
    : undefined
}

export function sedEdit(code: string): LineEdit | undefined {
  const [, source = '', replacement = '', flags, ...rest] = code.split(code.charAt(1))
  const isPlain =
    code.startsWith('s') &&
    rest.length === 0 &&
    /^g?$/.test(flags ?? '-') &&
    !/[\\&]/.test(replacement)
  const expression =
    isPlain && !(flags && source.includes('*')) ? plainExpression(source, flags) : undefined
  return expression && ((line) => line.replace(expression, () => replacement))
}

export function cutEdit(options: Options): LineEdit | undefined {
  const range = /^(\d*)(-?)(\d*)$/.exec(options.values('f c').join())
  if (!range || range[0] === '' || options.given.some(({ name }) => !/^[dfc]$/.test(name)))
    return undefined

  const start = Number(range[1] || 1) - 1
  const end = range[2] ? Number(range[3] || Infinity) : start + 1
  if (options.has('c')) return (line) => line.slice(start, end)

  const delimiter = options.values('d')[0] ?? '\t'
  return (line) =>
    line.includes(delimiter) ? line.split(delimiter).slice(start, end).join(delimiter) : line
}

export function awkEdit(code: string, options: Options): LineEdit | undefined {
  const field = /^\{ ?print \$([1-9]|NF) ?\}$/.exec(code)?.[1]
  const [separator] = options.values('F')
  if (
    !field ||
    options.given.some(({ name }) => name !== 'F') ||
    !/^[,:;/=.]?$/.test(separator ?? '')
  )
    return undefined

  return (line) =>
    (separator ? line.split(separator) : line.trim().split(/[ \t]+/)).at(
      field === 'NF' ? -1 : Number(field) - 1,
    ) ?? ''
}

/** With a pattern that is not plain, every line may pass. */
export function grepEdit(options: Options): LineEdit {
  const isPlain = options.given.every(({ name }) => /^[ivE]$/.test(name))
  const expression = isPlain
    ? plainExpression(options.operands[0] ?? '', options.has('i') ? 'i' : '')
    : undefined
  return (line) => (expression?.test(line) === options.has('v') ? undefined : line)
}
