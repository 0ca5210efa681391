import { shellQuoted } from '../../../base/text.ts'

/** The words as one line that a POSIX shell splits back into them. */
export function shellWords(words: string[]): string {
  return words
    .map((word) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : shellQuoted(word)))
    .join(' ')
}

type Toml = string | number | boolean | Toml[] | { [key: string]: Toml }

/** A TOML value on one line. Its strings are JSON's, except that DEL must be escaped too. */
export function inlineToml(value: Toml): string {
  if (typeof value !== 'object') return JSON.stringify(value).replaceAll('\x7f', '\\u007f')
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(', ')}]`

  const pairs = Object.entries(value).map(
    ([key, each]) => `${/^[\w-]+$/.test(key) ? key : inlineToml(key)} = ${inlineToml(each)}`,
  )
  return `{ ${pairs.join(', ')} }`
}
