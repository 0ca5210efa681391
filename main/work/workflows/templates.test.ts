import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CroftError, type Json } from '../../contract/index.ts'
import { fill, holds, parseTemplate } from './templates.ts'

const names: Record<string, Json> = {
  input: { who: 'Åsa', list: [1, 2, 3], none: null, 'two words': true },
  'count-them': { stdout: '12\n' },
  größe: 4,
  index: 1,
}
const scope = (name: string) => names[name]

test.each<[string, Json]>([
  ['hello {{ input.who }}', 'hello Åsa'],
  ['{{input.list}}', [1, 2, 3]],
  ['all of {{ input.list }}', 'all of [1,2,3]'],
  ['{{ input.list[0] }}{{ input.list.1 }}{{ input.list[-1] }}', '123'],
  ['{{ input.list[index] }}', 2],
  ['{{ input["two words"] }}', true],
  ['{{ input.list.length == input.who.length }}', true],
  ['{{ count-them.stdout > größe && count-them.stdout === 12 }}', true],
  ['{{ !(index < 2 || missing) }}', false],
  ['{{ input.a.b ?? input.none ?? "none" }}', 'none'],
  ['{{ input.limit ?? 5 > 3 }}', true],
  ['{{ "{{" }}.Name}} {{ \'}}\\n\' }}', '{{.Name}} }}\n'],
  ['{"a":{"b":{{ index }}}}', '{"a":{"b":1}}'],
  ['{{{ index }}}', '{1}'],
  ['', ''],
])('%s is filled in', (template, value) => {
  expect(fill(template, scope)).toEqual(value)
})

test.each([
  'nobody',
  'input.whom',
  'input.list[3]',
  'constructor',
  '__proto__',
  'input.constructor',
  'input.__proto__',
  'input.list.map',
  'input.who.toString',
])('%s is an undefined name', (path) => {
  expect(() => fill(`{{ ${path} }}`, scope)).toThrow(`The name "${path}" is not defined`)
})

test.each([
  ['{{ input.who', 'never closed'],
  ['{{ }}', 'where a name or a value belongs'],
  ['{{ index + 1 }}', 'it has "+"'],
  ['{{ process.exit(1) }}', 'it has "(1)"'],
  [`{{ ${'('.repeat(30)}1${')'.repeat(30)} }}`, 'nests over 20 deep'],
  [`{{ ${'a || '.repeat(300)}a }}`, 'over 1000 characters'],
])('an unreadable template says why (%#)', (template, cause) => {
  expect(() => parseTemplate(template)).toThrow(cause)
})

test('a template tells which paths it reads', () => {
  expect(parseTemplate('{{ a.b[0] ?? c[d.e].f }}')).toMatchObject([
    { paths: [['a', 'b', 0], ['c'], ['d', 'e']] },
  ])
})

test('nothing, zero and an empty list do not hold', () => {
  const held = [false, null, 0, '', [], true, 'no', [0]].map((value) =>
    holds('{{ value }}\n', () => value),
  )
  expect(held).toEqual([false, false, false, false, false, true, true, true])
})

const pieces = fc.constantFrom('{{', '}}', ' ', 'input', '.', '[', ']', '"', '??', '!', '(', '1')
const noise = fc.array(pieces).map((parts) => parts.join(''))

test('what is filled in is never read again', () => {
  fc.assert(
    fc.property(noise, (text) => {
      expect(fill({ say: ['<{{ input }}>'] }, () => text)).toEqual({ say: [`<${text}>`] })
    }),
    { seed: 6 },
  )
})

test('any text is either filled in or refused with a reason', () => {
  fc.assert(
    fc.property(noise, (text) => {
      try {
        return fill(text, scope) !== undefined
      } catch (error) {
        return error instanceof CroftError
      }
    }),
    { seed: 6, numRuns: 1000 },
  )
})
