import { fold } from '../../../base/text.ts'

/** Words that can come or go without changing what a sentence claims or proposes. */
const fillers = new Set(
  'a an the and so also too just really very quite well then please oh ok okay actually indeed'.split(
    ' ',
  ),
)

/** A sign or a decimal point is part of its number. */
const word = /(?:(?<![\p{L}\p{N}])[-−])?\p{N}+(?:[.,:/]\p{N}+)*|[\p{L}\p{M}]+|[\p{Sc}%<>=]/gu

/**
 * Equal for two texts that differ only in case, accents, punctuation, markup and filler words.
 * Any other word may be the very one that makes a finding true, so it counts, and so does order.
 */
export function gistOf(text: string): string {
  const plain = fold(text)
    .replace(/^\s*\d+[.)]\s/gm, '')
    .replace(/n['’]t\b/g, ' not')
  return (plain.match(word) ?? []).filter((each) => !fillers.has(each)).join(' ')
}
