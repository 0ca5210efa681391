import { createHash } from 'node:crypto'

export interface Random {
  /** From 0 up to, but not with, the bound. */
  below(bound: number): number
  pick<Item>(items: readonly Item[]): Item
  chance(probability: number): boolean
}

/** The same words give the same numbers. */
export function seeded(...words: (string | number)[]): Random {
  let count = 0
  const next = () =>
    createHash('md5')
      .update(`${words.join(' ')} ${count++}`)
      .digest()
      .readUInt32BE() /
    2 ** 32
  const below = (bound: number) => Math.floor(next() * bound)
  return {
    below,
    pick: (items) => items[below(items.length)],
    chance: (probability) => next() < probability,
  }
}
