import { excerpt, fold } from '../../base/text.ts'
import { needleOf, type Term } from './words.ts'

const snippetCharacters = 200
const leadCharacters = 60
/** Pieces overlap by their margin, so that no word is only ever seen cut in two. */
const piece = { characters: 120, margin: 40 }

/** The stretch of a passage, as written, that holds most of the query's words. */
export function snippetOf(body: string, terms: Term[]): string {
  const needles = terms.map(needleOf)
  let best = { found: 0, position: 0 }

  for (
    let start = 0;
    start < body.length && best.found < needles.length;
    start += piece.characters
  ) {
    const text = fold(body.slice(start, start + piece.characters + piece.margin))
    const positions = needles.map((needle) => text.indexOf(needle)).filter((at) => at >= 0)
    if (positions.length > best.found) {
      best = { found: positions.length, position: start + Math.min(...positions) }
    }
  }

  const start = startBefore(body, best.position)
  const lead = start === 0 || body[start - 1] === '\n' ? '' : '…'
  return (
    lead +
    excerpt(body.slice(start, start + 2 * snippetCharacters), snippetCharacters).toWellFormed()
  )
}

/** The start of the line, or else of a word, shortly before a position. */
function startBefore(body: string, position: number): number {
  const earliest = Math.max(0, position - leadCharacters)
  const lead = body.slice(earliest, position)
  if (lead.includes('\n')) return earliest + lead.lastIndexOf('\n') + 1
  return earliest === 0 ? 0 : earliest + lead.indexOf(' ') + 1
}
