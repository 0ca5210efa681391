import { parseNote } from '../../records/vault/index.ts'

/** Counted from 1, in the whole file. */
export interface Span {
  firstLine: number
  lastLine: number
}

/** Each with its own line end, so that joining them gives the text back. */
export function linesOf(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/)
}

/** The lines of a body that the one before it did not have, without the space around them. */
export function linesGained(before: string, after: string): Set<string> {
  const said = (text: string) => new Set(linesOf(parseNote(text).body).map((line) => line.trim()))
  const known = said(before).add('')
  return new Set([...said(after)].filter((line) => !known.has(line)))
}

const standsAlone = /^([-*+]|\d+[.)])\s/

/**
 * Where those lines stand in a note now. A paragraph or an entry of a list is one span, so that
 * each can be forgotten without its neighbours. A heading says nothing by itself.
 */
export function spansOf(text: string, gained: Set<string>): Span[] {
  const { head, body } = parseNote(text)
  const headLines = linesOf(head).length
  const spans: Span[] = []

  for (const [at, line] of linesOf(body).entries()) {
    if (!gained.has(line.trim()) || /^#{1,6}\s/.test(line)) continue
    const [number, last] = [headLines + at + 1, spans.at(-1)]
    if (last?.lastLine === number - 1 && !standsAlone.test(line)) last.lastLine = number
    else spans.push({ firstLine: number, lastLine: number })
  }
  return spans
}

export function textIn(lines: string[], { firstLine, lastLine }: Span): string {
  return lines.slice(firstLine - 1, lastLine).join('')
}
