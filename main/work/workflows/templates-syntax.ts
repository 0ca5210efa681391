import { CroftError, type Json } from '../../contract/index.ts'

export const templateLimits = {
  expressionCharacters: 1000,
  nesting: 20,
  filledCharacters: 32 * 1024 * 1024,
} as const

export type Operator = '??' | '||' | '&&' | '==' | '!=' | '<' | '<=' | '>' | '>='

export interface Path {
  kind: 'path'
  name: string
  keys: Syntax[]
}

export type Syntax =
  | Path
  | { kind: 'literal'; value: Json }
  | { kind: 'not'; operand: Syntax }
  | { kind: 'binary'; operator: Operator; left: Syntax; right: Syntax }

/** From the loosest to the tightest. */
const precedence: Operator[][] = [['||'], ['&&'], ['==', '!=', '<', '<=', '>', '>='], ['??']]

const constants = new Map<string, Json>([
  ['true', true],
  ['false', false],
  ['null', null],
])
const escapes = new Map([
  ['n', '\n'],
  ['r', '\r'],
  ['t', '\t'],
])

const space = /\s*/y
const word = /[\p{L}\p{N}_][\p{L}\p{M}\p{N}_-]*/uy
const number = /-?\d+(?:\.\d+)?(?![\p{L}\p{N}_-])/uy
const quoted = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/sy
const operator = /\?\?|\|\||&&|[=!]==?|[<>]=?/y

const shownCharacters = 60

/** Reads the expression whose `{{` is at `start`. `end` is just past its `}}`. */
export function readExpression(template: string, start: number): { syntax: Syntax; end: number } {
  const source = template.slice(start, start + templateLimits.expressionCharacters)
  let at = '{{'.length

  function match(pattern: RegExp): string | undefined {
    space.lastIndex = at
    space.test(source)
    at = space.lastIndex

    pattern.lastIndex = at
    const found = pattern.exec(source)?.[0]
    at += found?.length ?? 0
    return found
  }

  function expect(pattern: RegExp, what: string): string {
    const found = match(pattern)
    if (found === undefined) throw unreadable(template.slice(start), source, at, what)
    return found
  }

  function readBinary(depth: number, level = 0): Syntax {
    const operators = precedence[level]
    if (operators === undefined) return readOperand(depth)

    let left = readBinary(depth, level + 1)
    for (;;) {
      const before = at
      const written = match(operator)?.slice(0, 2)
      const found = operators.find((candidate) => candidate === written)
      if (found === undefined) {
        at = before
        return left
      }
      left = { kind: 'binary', operator: found, left, right: readBinary(depth, level + 1) }
    }
  }

  function readOperand(depth: number): Syntax {
    if (depth > templateLimits.nesting) {
      throw new CroftError('too_large', `A template nests over ${templateLimits.nesting} deep.`)
    }
    if (match(/!/y)) return { kind: 'not', operand: readOperand(depth + 1) }
    if (match(/\(/y)) return readUpTo(/\)/y, '")"', depth)

    const text = match(quoted)
    if (text !== undefined) return { kind: 'literal', value: unquote(text) }
    const digits = match(number)
    if (digits !== undefined) return { kind: 'literal', value: Number(digits) }

    const name = expect(word, 'a name or a value')
    const value = constants.get(name)
    if (value !== undefined) return { kind: 'literal', value }
    return { kind: 'path', name, keys: readKeys(depth) }
  }

  function readKeys(depth: number): Syntax[] {
    const keys: Syntax[] = []
    for (;;) {
      if (match(/\./y)) keys.push({ kind: 'literal', value: expect(word, 'a name') })
      else if (match(/\[/y)) keys.push(readUpTo(/\]/y, '"]"', depth))
      else return keys
    }
  }

  function readUpTo(closer: RegExp, what: string, depth: number): Syntax {
    const inside = readBinary(depth + 1)
    expect(closer, what)
    return inside
  }

  const syntax = readUpTo(/\}\}/y, '"}}"', -1)
  return { syntax, end: start + at }
}

function unquote(text: string): string {
  return text.slice(1, -1).replace(/\\(.)/gs, (_, letter: string) => escapes.get(letter) ?? letter)
}

function unreadable(rest: string, source: string, at: number, expected: string): CroftError {
  const close = rest.indexOf('}}', at)
  if (close >= source.length - 1) {
    const limit = templateLimits.expressionCharacters
    return new CroftError('too_large', `A template is over ${limit} characters between its braces.`)
  }

  const shown = rest.slice(0, close === -1 ? undefined : close + 2).slice(0, shownCharacters)
  const found = /^(?:\}\}|[^\s}]{1,20}|\})/u.exec(source.slice(at))?.[0]
  const cause =
    found === undefined
      ? 'it is never closed with "}}"'
      : `it has "${found}" where ${expected} belongs`

  return new CroftError('invalid_input', `The template ${shown} cannot be read: ${cause}.`, {
    remedy:
      'A template holds names, values, comparisons, &&, ||, ! and ??. For the braces themselves, write {{ "{{" }}.',
  })
}
