import { expect, test, vi } from 'vitest'
import { quantised, signed } from '../../../records/recall/index.ts'
import { createNeighbours } from './neighbours.ts'
import { createRecent } from './recent.ts'
import { createShelves } from './shelves.ts'

const { signal } = new AbortController()

function vectorOf(seed: number): Float32Array {
  let state = seed * 7919 + 1
  const parts = Float32Array.from(
    { length: 96 },
    () => (state = (state * 48_271) % 65_537) - 32_768,
  )
  const length = Math.hypot(...parts)
  return parts.map((part) => part / length)
}
const storedOf = (seed: number) => signed(quantised(vectorOf(seed)))
const entriesUpTo = (count: number) =>
  Array.from({ length: count }, (_, number) => ({ id: String(number), kind: 'fact' }))

test('an entry is found among many, also after others have gone', () => {
  const entries = entriesUpTo(600)
  const neighbours = createNeighbours(96)
  entries.forEach((entry, number) => neighbours.add(entry, storedOf(number)))
  for (const number of [599, 3, 300]) neighbours.remove(entries[number])
  const alike = (number) => neighbours.around(vectorOf(number), 1).filter((it) => it.cosine > 0.99)

  for (const number of [0, 4, 597, 598])
    expect(alike(number)).toMatchObject([{ entry: entries[number] }])
  expect([599, 3, 300].flatMap(alike)).toEqual([])
})

test('a search makes the vectors that are missing, and fails rather than do without', async () => {
  const canon = { entries: new Set(entriesUpTo(3)), version: 1 }
  const vectors = {
    stored: ({ id }) => (id === '0' ? storedOf(0) : undefined),
    make: vi.fn(async (entries) => entries.map(({ id }) => storedOf(Number(id)))),
  }
  const [sought, model] = [{ canons: [canon], kinds: ['fact'] }, { title: 'Small' }]

  await expect(createShelves(vectors, model, 0)(sought, signal)).rejects.toMatchObject({
    code: 'timed_out',
    message: expect.stringMatching(/Small .* 2 statements/),
  })
  const shelves = createShelves(vectors, model)
  await shelves(sought, signal)
  const [neighbours] = await shelves(sought, signal)
  expect(neighbours.around(vectorOf(0), 5)).toHaveLength(3)
  expect(vectors.make.mock.calls.map(([entries]) => entries.length)).toEqual([2])
})

test('a question is worked out once for a model, and a failure is not kept', async () => {
  const recent = createRecent()
  const work = vi.fn(async (texts) => texts.map((text) => text.toUpperCase()))
  const ask = (texts, model = 'one') => recent(model, texts, signal, work)

  expect(await Promise.all([ask(['a', 'b', 'a']), ask(['b', 'c'])])).toEqual([
    ['A', 'B', 'A'],
    ['B', 'C'],
  ])
  await ask(['a'], 'other')
  work.mockRejectedValueOnce(new Error('Crashed'))
  await expect(ask(['d'])).rejects.toThrow('Crashed')
  expect(await ask(['a', 'd'])).toEqual(['A', 'D'])
  expect(work.mock.calls.map(([texts]) => texts.join(''))).toEqual(['ab', 'c', 'a', 'd', 'd'])
})
