import { expect, test } from 'vitest'
import { edgesOf, excerptAt } from './graph-layout.ts'

const step = (id: string, ...depends: string[]) => ({ id, depends })

test('edges that pass the same rows get lanes of their own, the shortest innermost', () => {
  expect(edgesOf([step('a'), step('b', 'a'), step('c', 'b'), step('d', 'a', 'gone')])).toEqual([
    { from: 0, to: 1, lane: 0 },
    { from: 1, to: 2, lane: 0 },
    { from: 0, to: 3, lane: 1 },
  ])
})

test('a step that depends on very many keeps every edge within five lanes', () => {
  const ids = Array.from({ length: 40 }, (_, index) => `s${index}`)
  const edges = edgesOf([...ids.map((id) => step(id)), step('last', ...ids)])

  expect(edges).toHaveLength(40)
  expect(Math.max(...edges.map(({ lane }) => lane))).toBe(4)
})

test("a step's text ends where the next step, or the next key, begins", () => {
  const yaml = 'steps:\r\n  - id: a\r\n\r\n    type: log\r\n  - { id: b, type: log }\r\nclaims: []'

  expect(excerptAt(yaml, 2)).toBe('- id: a\n\n  type: log')
  expect(excerptAt(yaml, 5)).toBe('- { id: b, type: log }')
})
