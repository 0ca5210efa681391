import type { RE2JS } from 're2js'
import { excerpt } from '../../../../base/text.ts'
import type { Finding, RuleOn } from '../../../../contract/index.ts'
import { breach, type RuleEntry } from './breaches.ts'
import { compilePattern, compileSieve } from './patterns.ts'
import { occurrencesOf, phraseOf, type Tokens, tokensOf } from './phrases.ts'

export interface TextRule {
  entry: RuleEntry<'text'>
  phrases: string[][]
  pattern: RE2JS | undefined
}

/** For one rule. A repair that leaves more is judged again, and then held back. */
const mostQuotes = 20

export async function textRuleOf(entry: RuleEntry<'text'>): Promise<TextRule> {
  const { words = [], pattern } = entry.rule
  return {
    entry,
    phrases: words.map(phraseOf),
    pattern: pattern === undefined ? undefined : await compilePattern(pattern),
  }
}

/** Gives the rules whose patterns match a text. */
export type Sieve = (text: string) => Set<TextRule>

export async function sieveOf(rules: TextRule[]): Promise<Sieve> {
  const patterned = rules.filter(({ pattern }) => pattern)
  if (patterned.length === 0) return () => new Set()

  const matching = await compileSieve(patterned.map(({ entry }) => entry.rule.pattern ?? ''))
  return (text) => new Set(matching(text).flatMap((at) => patterned[at] ?? []))
}

export function examineText(rules: TextRule[], sieve: Sieve, text: string): Finding[] {
  const matched = sieve(text)
  let tokens: Tokens | undefined

  return rules.flatMap((rule) => {
    const { entry, phrases, pattern } = rule
    const { must, replacement } = entry.rule
    const found =
      pattern && matched.has(rule)
        ? matchesOf(pattern, text)
        : phrases.flatMap((phrase) => occurrencesOf(phrase, (tokens ??= tokensOf(text))))
    if (must === 'include')
      return found.length > 0 ? [] : breach(entry, 'This leaves out what must be there.')
    if (found.length === 0) return []

    // A rule may be about spelling alone, as where "iPhone" stands for "iphone".
    const quotes = [...new Set(found)].filter((quote) => quote !== replacement)
    return quotes.slice(0, mostQuotes).map((quote) => {
      const mend = replacement === undefined ? undefined : casedLike(quote, replacement)
      return breach(entry, `This says “${excerpt(quote, 80)}”.`, { quote, mend })
    })
  })
}

function matchesOf(pattern: RE2JS, text: string): string[] {
  const found = new Set<string>()
  for (const matcher = pattern.matcher(text); found.size <= mostQuotes && matcher.find();)
    found.add(text.slice(matcher.start(), matcher.end()))
  return [...found]
}

/** A word that begins a sentence is replaced by one that can. */
function casedLike(quote: string, replacement: string): string {
  const isPlain = replacement === replacement.toLowerCase() && replacement !== quote.toLowerCase()
  if (!isPlain || !/^\p{Lu}\p{Ll}/u.test(quote)) return replacement
  return replacement.replace(/^./u, (first) => first.toUpperCase())
}

export const counters: Record<RuleOn<'size'>['unit'], (text: string) => number> = {
  characters: (text) => text.length - (text.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0),
  words: (text) => text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length,
  lines: (text) => text.trimEnd().split('\n').length,
}

export function examineSize(entries: RuleEntry<'size'>[], text: string): Finding[] {
  const counts: Partial<Record<RuleOn<'size'>['unit'], number>> = {}

  return entries.flatMap((entry) => {
    const { most, unit } = entry.rule
    const count = (counts[unit] ??= counters[unit](text))
    return count > most ? breach(entry, `This has ${count.toLocaleString('en')} ${unit}.`) : []
  })
}
