import { fold } from '../../../../base/text.ts'

export interface Token {
  key: string
  start: number
  end: number
}

/** A text's words and signs, with the places at which each one stands. */
export interface Tokens {
  text: string
  list: Token[]
  places: Map<string, number[]>
}

const spaceless = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`
/** In a script without spaces each character is a word. Unseen characters part no word. */
const token = new RegExp(String.raw`[[\p{L}\p{N}\p{M}\p{DI}]--[${spaceless}]]+|\S`, 'gv')
/** Markdown's marks and hyphens may stand inside a phrase. */
const fillers = new Set(['*', '_', '`', '~', '-', '‐'])

function keyOf(word: string): string {
  return /^[!-~]+$/.test(word) ? word.toLowerCase() : fold(word).replace(/[‘’]/, "'")
}

export function tokensOf(text: string): Tokens {
  const list: Token[] = []
  const places = new Map<string, number[]>()

  for (const { 0: word, index: start } of text.matchAll(token)) {
    const key = keyOf(word)
    if (key === '') continue
    const earlier = places.get(key)
    if (earlier) earlier.push(list.length)
    else places.set(key, [list.length])
    list.push({ key, start, end: start + word.length })
  }
  return { text, list, places }
}

export function phraseOf(words: string): string[] {
  return tokensOf(words).list.map(({ key }) => key)
}

/** Each occurrence of a phrase, as it is spelled in the text. */
export function occurrencesOf(phrase: string[], tokens: Tokens): string[] {
  return spansOf(phrase, tokens).map(({ start, end }) => tokens.text.slice(start, end))
}

export function spansOf([first = '', ...rest]: string[], tokens: Tokens): Omit<Token, 'key'>[] {
  const { list, places } = tokens

  return (places.get(first) ?? []).flatMap((start) => {
    let at = start
    for (const key of rest) {
      at++
      while (list[at]?.key !== key && fillers.has(list[at]?.key ?? '')) at++
      if (list[at]?.key !== key) return []
    }
    return { start: list[start]?.start ?? 0, end: list[at]?.end ?? 0 }
  })
}
