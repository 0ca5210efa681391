import {
  createMatcher,
  noteId,
  sentencesIn,
  statementsIn,
  type Target,
  wordsOf,
} from '../../records/vault/index.ts'

/** Recognises a note in other text. */
export interface Quotations {
  /** Whether a text holds one of its ids. */
  names(text: string): boolean
  /** Whether a text holds one of its lines, statements or codes. */
  quotes(text: string): boolean
  /** The same JSON value, without the lines that name or quote it. */
  redacted<Value>(value: Value): Value
}

export const erasedMark = '[erased]'

const shortestLine = 12
/** Such as a password or an account number, which is known by itself wherever it stands. */
const isCode = (word: string) => word.length >= 6 && /\d/.test(word)

export function quotationsOf({ vault, paths, lines }: Target): Quotations {
  const ids = paths.map((path) => noteId(vault.name, path))
  const match = createMatcher(statementsIn(lines.join('\n')))
  const wordings = lines.filter((line) => !line.startsWith('#')).map(wordsOf)
  const wholeLines = new Set(
    wordings.map((words) => words.join(' ')).filter((line) => line.length >= shortestLine),
  )
  const codes = new Set(lines.flatMap(wordsOf).filter(isCode))

  function isQuotation(line: string): boolean {
    const words = wordsOf(line)
    return (
      words.some((word) => codes.has(word) || wholeLines.has(word)) ||
      // A file's lines are read with their numbers.
      [words, words.slice(1)].some((each) => wholeLines.has(each.join(' '))) ||
      sentencesIn(line).some(({ terms }) => match(terms).length > 0)
    )
  }

  const names = (text: string) => ids.some((id) => text.includes(id))
  const redactedText = (text: string) =>
    text.replace(/.+/g, (line) => (names(line) || isQuotation(line) ? erasedMark : line))

  return {
    names,
    quotes: (text) => text.split('\n').some(isQuotation),
    redacted<Value>(value: Value) {
      const redact = (_key: string, part: unknown) =>
        typeof part === 'string' ? redactedText(part) : part
      return value === undefined ? value : (JSON.parse(JSON.stringify(value, redact)) as Value)
    },
  }
}
