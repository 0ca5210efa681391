import { fold } from '../../base/text.ts'

// SQLite's tokenizers cannot fold every script or split text that has no spaces, so text is
// folded and split here, and SQLite only has to split on ASCII and stem English.

/** Scripts where a word is found as a run of characters: they have no spaces, or glue on endings. */
const runScripts = [
  'Han',
  'Hiragana',
  'Katakana',
  'Hangul',
  'Thai',
  'Lao',
  'Khmer',
  'Myanmar',
  'Tibetan',
]
const runLetter = `(?=[\\p{L}\\p{N}])[${runScripts.map((script) => `\\p{sc=${script}}`).join('')}ー]`
const ownTokens = new RegExp(`${runLetter}\\p{M}*|\\p{Extended_Pictographic}`, 'gu')
const foreignSeparators = /[^\p{ASCII}\p{L}\p{M}\p{N}\p{Extended_Pictographic}]/gu
const hasRunLetter = new RegExp(runLetter, 'u')

/** Text as it is indexed: folded, with each character of a run script as a token of its own. */
export function indexable(text: string): string {
  if (!/\P{ASCII}/u.test(text)) return text
  return fold(text).replace(foreignSeparators, ' ').replace(ownTokens, ' $& ')
}

/** A word of a query, and the FTS5 phrase that finds it. */
export interface Term {
  word: string
  phrase: string
}

const longestQuery = 4000
const mostTerms = 64
const mostTokensInTerm = 64

function termsOf(query: string): Term[] {
  const words = fold(query.slice(0, longestQuery))
    .replace(/['’]s\b/g, '')
    // Joined forms such as e-mail, 3.14 and a@b.org stay whole, and match as phrases.
    .split(/[^\p{L}\p{M}\p{N}\p{Extended_Pictographic}\-_./@:'’]+/u)
    .flatMap((word) => (hasRunLetter.test(word) ? segmented(word) : [word]))

  return [...new Set(words)]
    .map((word) => ({ word, tokens: tokensOf(word).slice(0, mostTokensInTerm) }))
    .filter(({ tokens }) => tokens.length > 0)
    .map(({ word, tokens }) => ({ word, phrase: `"${tokens.join(' ')}"` }))
}

function tokensOf(word: string): string[] {
  return indexable(word).match(/[a-z0-9\P{ASCII}]+/giu) ?? []
}

function segmented(run: string): string[] {
  const segments = new Intl.Segmenter('und', { granularity: 'word' }).segment(run)
  return Array.from(segments, ({ segment }) => segment)
}

const commonWords = new Set(
  `a about after all an and any are as at be been before by can could did do does for from had has
   have he her him his how i if in into is it its me my near not of on or our she should so some
   than that the their them there these they this those to us was we were what when where which
   while who whom whose why will with would you your の は が を に で と も 的 了 是 在 吗`.split(
    /\s+/,
  ),
)

/**
 * Any text is a query, and none of it is syntax. Common words are left out unless there are no
 * others. A query without any is a list of words, and whoever types one wants them all.
 */
export function queryOf(
  text: string,
  lastIsPrefix: boolean,
): { terms: Term[]; isWordList: boolean } {
  const all = termsOf(text)
  const last = all.at(-1)
  if (last && lastIsPrefix) last.phrase += '*'

  const telling = all.filter(({ word }) => !commonWords.has(word.replace(/\.+$/, '')))
  return {
    terms: (telling.length > 0 ? telling : all).slice(0, mostTerms),
    isWordList: telling.length === all.length || telling.length === 0,
  }
}

/** The index stems English, so "olives" must also find the "olive" that matched. */
export function needleOf({ word }: Term): string {
  const bare = word.replace(/^[-_./@:'’]+|[-_./@:'’]+$/g, '')
  return bare.replace(/(?<=[a-z]{3})(ing|ies|ed|es|s|y|e)$/, '')
}
