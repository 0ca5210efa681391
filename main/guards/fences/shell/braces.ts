import { expand } from 'brace-expansion'
import type { WordPart } from 'unbash'
import { limits, type Spend, unsure } from './findings.ts'
import { figure } from './text.ts'

/** Unquoted text as it was typed, or a part that braces do not look into. */
export type Atom = string | WordPart

const mostBraces = 24
const longestSequence = 32

/** Opens globs and braces, since quotes and expansions may stand inside them. */
export function atomsOf(parts: readonly WordPart[]): Atom[] {
  return parts.flatMap((part): Atom[] => {
    if (part.type === 'Literal') return [part.text]
    if (part.type === 'Glob') return part.parts ? ['[', ...atomsOf(part.parts), ']'] : [part.text]
    if (part.type === 'BraceExpansion')
      return part.parts ? ['{', ...atomsOf(part.parts), '}'] : [part.text]
    if (part.type !== 'ExtendedGlob') return [part]
    return part.parts ? [`${part.operator}(`, ...atomsOf(part.parts), ')'] : [part.text]
  })
}

/** The words that a word's braces make. A long run of numbers becomes one figure. */
export function expandBraces(atoms: Atom[], spend: Spend): Atom[][] {
  if (!atoms.some((atom) => typeof atom === 'string' && atom.includes('{'))) return [atoms]

  // The library sees only plain text: all else waits here, under its number.
  const held: Atom[] = []
  const hold = (atom: Atom) => `\uFDD2${held.push(atom) - 1}\uFDD2`
  const text = atoms
    .map((atom) => (typeof atom === 'string' ? atom.replace(/\\.|[$\uFDD2]/gs, hold) : hold(atom)))
    .join('')
    .replace(/\{(-?\d+)\.\.(-?\d+)(\.\.-?\d+)?\}/g, (whole, first: string, last: string) =>
      Math.abs(Number(last) - Number(first)) > longestSequence ? figure : whole,
    )
  if (!/,|\.\./.test(text)) return [text.split('\uFDD2').map(release)]

  const braces = text.split('{').length - 1
  if (braces > mostBraces) throw unsure('too_complex')
  spend((text.length * Math.min(limits.braceWords, 4 ** braces + text.split(',').length)) / 100)

  const words = expand(text, { max: limits.braceWords + 1 })
  if (words.length > limits.braceWords) throw unsure('too_complex')
  return words.map((word) => word.split('\uFDD2').map(release))

  function release(piece: string, at: number): Atom {
    return at % 2 === 0 ? piece : (held[Number(piece)] ?? '')
  }
}
