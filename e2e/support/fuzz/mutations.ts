import type { Random } from '../random.ts'

const awkward = [
  ...[
    '\0',
    '\r',
    '\r\n',
    '\n',
    '\t',
    ' ',
    '\uFEFF',
    '\ud800',
    '\udc00',
    '\u2028',
    '\u202e',
    '\u0301',
  ],
  ...['İ', 'ß', '😀', '語', '\\', '"', "'", '`', '..', '/', '%2e', '-1', '1e999', '9'.repeat(20)],
  ...['__proto__', 'constructor', 'toString', 'null'],
]

/** Changes a text in a few places. Repeating a piece is what finds deep recursion and slow patterns. */
export function mutated(random: Random, text: string, words: string[], longest: number): string {
  let result = text
  for (let left = random.pick([1, 1, 2, 4]); left > 0; left--) {
    const start = random.below(result.length + 1)
    const end = Math.min(result.length, start + random.below(random.pick([2, 8, 40])))
    const [before, piece, after] = [
      result.slice(0, start),
      result.slice(start, end),
      result.slice(end),
    ]
    const word = () => random.pick(random.chance(0.7) ? words : awkward)
    const many = (unit: string, times: number) =>
      unit.repeat(Math.min(times, Math.floor(longest / 2 / (unit.length || 1))))
    const times = random.pick([2, 10, 100, 1000, 10_000, longest, longest])

    result = random.pick([
      () => before + after,
      () => before,
      () => before + word() + after,
      () => before + word() + piece + after,
      () => before + word() + word() + piece + after,
      () => before + many(piece, times) + after,
      () => before + many(word(), times) + piece + after,
      () => before + many(word(), times) + piece + many(word(), times) + after,
    ])()
  }
  return result.slice(0, longest)
}

/** The nth of every way to put a long run of one character, or of two in turns, into a line of a text. */
export function pumped(number: number, text: string, longest: number): string {
  const units = [
    ...' \t\n\r.,:;!?-_*#`~=|/\\%&@$<>[](){}"\'a1',
    '\u0301\u0316',
    'a ',
    ': ',
    '- ',
    '[[',
    '[a](',
  ]
  const lines = text.split('\n')
  const line = Math.floor(number / units.length) % lines.length
  const unit = units[number % units.length]
  lines[line] += `${unit.repeat((longest - text.length) / unit.length)}x`
  return lines.join('\n')
}

const oddValues = [
  ...[
    null,
    true,
    0,
    -1,
    1e308,
    -1e308,
    8.64e15,
    0.5,
    '',
    ' ',
    'node1',
    '__proto__',
    '\ud800',
    '\0',
  ],
  ...['../../x', '0000-00-00', '+275760-09-13T00:00:00Z', [], {}, [[]], [null], { toString: 1 }],
]

/** Changes values and keys, so that what comes out is still JSON and gets past the first check. */
export function reshaped(random: Random, value: unknown, words: string[]): unknown {
  if (random.chance(0.04)) return random.pick([...oddValues, ...words, [value], { value }])
  if (typeof value === 'string' && random.chance(0.05)) return mutated(random, value, words, 20_000)
  if (value === null || typeof value !== 'object') return value

  const entries = Object.entries(value)
    .flatMap((entry) => Array(random.chance(0.04) ? random.pick([0, 2]) : 1).fill(entry))
    .map(([key, item]) => [
      random.chance(0.01) ? random.pick([...words, ...awkward]) : key,
      reshaped(random, item, words),
    ])
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)
}

export function flipped(random: Random, bytes: Buffer): Buffer {
  const result = Buffer.from(bytes)
  for (let left = 1 + random.below(4); left > 0; left--) {
    const start = random.below(result.length)
    const end = Math.min(result.length, start + random.pick([1, 2, 4]))
    result.fill(random.pick([0, 255, random.below(256)]), start, end)
  }
  return random.chance(0.1) ? result.subarray(0, random.below(result.length)) : result
}
