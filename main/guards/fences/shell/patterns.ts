import { limits, type Spend, tooDeep } from './findings.ts'

/*
 * Shell patterns, in which a backslash quotes. They are matched by sets of positions, since a
 * regular expression made from `*a*a*a*…` would backtrack for hours on the main thread.
 */

type Token =
  | { kind: 'star' }
  | { kind: 'one'; accepts: (character: string) => boolean }
  | { kind: 'group'; operator: string; choices: Token[][] }

export interface Pattern {
  matches(text: string): boolean
  /** Where a match that begins at `start` may end, nearest first. */
  ends(text: string, start: number): number[]
}

export function escapePattern(text: string): string {
  return text.replace(/[\\*?[\]()|!^@+-]/g, '\\$&')
}

export function unescapePattern(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1')
}

export function hasWildcard(pattern: string): boolean {
  const bare = pattern.replace(/\\./gs, '_')
  return /[*?]|[@+!]\(/.test(bare) || (bare.includes('[') && bare.includes(']'))
}

export function compilePattern(source: string, spend: Spend, ignoreCase = false): Pattern {
  const tokens = tokensOf(source, spend, ignoreCase)

  function advance(sequence: Token[], text: string, starts: number[]): number[] {
    let positions = starts
    for (const token of sequence) {
      if (positions.length === 0) break
      spend(0.05 * (positions.length + 1))
      positions = step(token, text, positions)
    }
    return positions
  }

  function step(token: Token, text: string, starts: number[]): number[] {
    const from = (start: number) => {
      spend(0.05 * (text.length - start))
      return Array.from({ length: text.length - start + 1 }, (_, offset) => start + offset)
    }
    if (token.kind === 'star') return from(starts[0] ?? 0)
    if (token.kind === 'one') {
      return starts
        .filter((at) => at < text.length && token.accepts(text.charAt(at)))
        .map((at) => at + 1)
    }

    const once = (start: number) =>
      token.choices.flatMap((choice) => advance(choice, text, [start]))
    const unmatched = (start: number) => {
      const matched = new Set(once(start))
      return from(start).filter((end) => !matched.has(end))
    }
    const ends = new Set(starts.flatMap(token.operator === '!' ? unmatched : once))
    if ('*+'.includes(token.operator))
      for (const end of ends) for (const next of once(end)) ends.add(next)
    if ('*?'.includes(token.operator)) for (const start of starts) ends.add(start)
    return [...ends].sort((a, b) => a - b)
  }

  const ends = (text: string, start: number) => advance(tokens, text, [start])
  return { ends, matches: (text) => ends(text, 0).at(-1) === text.length }
}

function tokensOf(source: string, spend: Spend, ignoreCase: boolean): Token[] {
  const fold = (text: string) => (ignoreCase ? text.toLowerCase() : text)
  let at = 0

  function sequence(depth: number): Token[] {
    if (depth > limits.depth) throw tooDeep()

    const tokens: Token[] = []
    while (at < source.length && !(depth > 0 && '|)'.includes(source.charAt(at)))) {
      tokens.push(token(depth))
    }
    return tokens
  }

  function token(depth: number): Token {
    spend(0.2)
    const character = source.charAt(at++)
    if ('?*+@!'.includes(character) && source[at] === '(') {
      const choices: Token[][] = []
      while (at < source.length && source[at++] !== ')') choices.push(sequence(depth + 1))
      return { kind: 'group', operator: character, choices }
    }
    if (character === '*') return { kind: 'star' }
    if (character === '?') return { kind: 'one', accepts: () => true }

    const members = character === '[' ? bracket.exec(source.slice(at, at + 256)) : null
    if (members) {
      at += members[0].length
      return { kind: 'one', accepts: classOf(members[2] ?? '', members[1] !== '', ignoreCase) }
    }
    const literal = fold(character === '\\' ? source.charAt(at++) : character)
    return { kind: 'one', accepts: (other) => fold(other) === literal }
  }

  return sequence(0)
}

const bracket = /^([!^]?)(\]?(?:\[[:=.]\w+[:=.]\]|\\.|\[(?![:=.]\w+[:=.]\])|[^\]\\[])*)\]/s

const namedClasses: Record<string, RegExp> = {
  alpha: /\p{L}/u,
  alnum: /[\p{L}\d]/u,
  word: /\w/,
  digit: /\d/,
  xdigit: /[\da-f]/i,
  lower: /\p{Ll}/u,
  upper: /\p{Lu}/u,
  space: /\s/,
  blank: /[ \t]/,
  punct: /[\p{P}\p{S}]/u,
  cntrl: /\p{Cc}/u,
  graph: /\S/,
  print: /\P{Cc}/u,
}

function classOf(
  members: string,
  isNegated: boolean,
  ignoreCase: boolean,
): (character: string) => boolean {
  const items = [...members.matchAll(/\[[:=.](\w+)[:=.]\]|\\?(.)(?:-\\?(.))?/gs)]
  const holds = (character: string) =>
    items.some(([, name, low = '', high = low]) =>
      name
        ? (namedClasses[name]?.test(character) ?? name === character)
        : low <= character && character <= high,
    )

  return (character) => {
    const spellings = ignoreCase ? [character.toLowerCase(), character.toUpperCase()] : [character]
    return spellings.some(holds) !== isNegated
  }
}
