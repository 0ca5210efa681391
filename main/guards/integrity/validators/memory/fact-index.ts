import type { Entry, EntryIndex } from '../../entries.ts'
import { type Assertion, assertionsIn } from './assertions.ts'

/** One clause of a fact or a decision. */
export interface Held {
  entry: Entry
  fact: Assertion
}

export interface FactIndex extends EntryIndex {
  /** Reads the entries that have been added, with a pause after each. */
  catchUp(pause: () => Promise<void>): Promise<void>
  isEmpty(): boolean
  knows(key: string): boolean
  clausesOf(entry: Entry): Held[]
  /** Those that share two terms with it, or their only one. The rarest pairs come first. */
  candidatesFor(said: Assertion): Set<Held>
}

const mostKeysOfFact = 6
const mostKeysSought = 16
const mostCandidates = 40

function keysOf({ terms }: Assertion): string[] {
  const telling = terms.filter(({ isLight }) => !isLight)
  return [...new Set((telling.length > 0 ? telling : terms).map(({ key }) => key))]
}

/** With one or two terms, one may be all that a contradiction shares: "Robin lives in Leeds". */
function pairsOf(fact: Assertion): [string, string][] {
  const keys = keysOf(fact).slice(0, mostKeysOfFact)
  const light = fact.terms.filter(({ isLight }) => isLight).map(({ key }) => key)
  const singles = keys.length <= 2 ? keys : []
  if (keys.length <= 2) keys.push(...light.slice(0, 2))
  const pairs = keys.flatMap((a, place) =>
    keys.slice(place + 1).map((b): [string, string] => (a < b ? [a, b] : [b, a])),
  )
  return [...pairs, ...singles.map((key): [string, string] => [key, key])]
}

/** Pairs of terms lead to the facts, so that a word which thousands share costs nothing. */
export function createFactIndex(): FactIndex {
  const unread = new Set<Entry>()
  const clauses = new Map<Entry, Held[]>()
  const byPair = new Map<string, Map<string, Held[]>>()
  const uses = new Map<string, number>()

  function count({ terms }: Assertion, step: number): void {
    for (const { key } of terms) {
      const total = (uses.get(key) ?? 0) + step
      if (total > 0) uses.set(key, total)
      else uses.delete(key)
    }
  }

  function read(entry: Entry): void {
    const all = [...assertionsIn(entry.text)]
      .flatMap(([, each]) => each)
      .map((fact) => ({ entry, fact }))
    clauses.set(entry, all)
    for (const held of all) {
      count(held.fact, 1)
      for (const [a, b] of pairsOf(held.fact)) {
        const partners = byPair.get(a) ?? new Map<string, Held[]>()
        const holders = partners.get(b)
        if (holders) holders.push(held)
        else byPair.set(a, partners.set(b, [held]))
      }
    }
  }

  return {
    add(entry) {
      if (entry.kind === 'fact' || entry.kind === 'decision') unread.add(entry)
    },

    remove(entry) {
      unread.delete(entry)
      for (const { fact } of clauses.get(entry) ?? []) {
        count(fact, -1)
        for (const [a, b] of pairsOf(fact)) {
          const partners = byPair.get(a)
          const rest = partners?.get(b)?.filter((held) => held.entry !== entry) ?? []
          if (rest.length > 0) partners?.set(b, rest)
          else partners?.delete(b)
          if (partners?.size === 0) byPair.delete(a)
        }
      }
      clauses.delete(entry)
    },

    async catchUp(pause) {
      for (const entry of unread) {
        read(entry)
        unread.delete(entry)
        await pause()
      }
    },

    isEmpty: () => clauses.size === 0,
    knows: (key) => uses.has(key),
    clausesOf: (entry) => clauses.get(entry) ?? [],

    candidatesFor({ terms, setting }) {
      const known = [...terms.map(({ key }) => key), ...setting].filter((key) => uses.has(key))
      const keys = [...new Set(known)].slice(0, mostKeysSought)
      const lists: Held[][] = []
      for (const a of keys) {
        const partners = byPair.get(a)
        for (const b of keys) {
          const holders = partners?.get(b)
          if (holders) lists.push(holders)
        }
      }

      const candidates = new Set<Held>()
      for (const holders of lists.sort((a, b) => a.length - b.length)) {
        for (const held of holders)
          if (candidates.add(held).size >= mostCandidates) return candidates
      }
      return candidates
    },
  }
}
