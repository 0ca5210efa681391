import { expect, test } from 'vitest'
import type { Definition } from './definitions.ts'
import { fieldsFor, inputOf } from './run-fields.ts'

const workflow = (inputs: string[], yaml = '') => ({ yaml, inputs }) as Definition

test("an earlier run's input comes back through the form unchanged", () => {
  const input = {
    who: 'Ada',
    code: '007',
    count: 0,
    loud: false,
    names: ['a', 'b c'],
    sizes: [1, 2],
    none: [],
    lines: 'a\nb',
    deep: { a: null },
  }

  expect(inputOf(fieldsFor(workflow(Object.keys(input)), input))).toEqual(input)
})

test('what a foreach goes through is asked for as a list, and an empty field is left out', () => {
  const fields = fieldsFor(workflow(['names', 'who'], 'items: "{{ input.names }}"'))

  expect(fields.map(({ kind }) => kind)).toEqual(['list', 'text'])
  expect(inputOf(fields)).toEqual({})
})

test("a custom step's fields come from its schema, or else from its source", () => {
  const source = 'export default (config) => config.text + config.text'
  const configSchema = { properties: { times: { type: 'integer' } } }

  expect(fieldsFor({ source, configSchema } as unknown as Definition)).toMatchObject([
    { name: 'times', kind: 'number' },
  ])
  expect(fieldsFor({ source, configSchema: null } as Definition)).toMatchObject([{ name: 'text' }])
})

test('a value that is not of its kind is refused by name', () => {
  expect(() => inputOf([{ name: 'count', kind: 'number', text: '1,5' }])).toThrow(
    '“count” is not a number',
  )
  expect(() => inputOf([{ name: 'deep', kind: 'json', text: '{' }])).toThrow(
    '“deep” is not valid JSON',
  )
})
