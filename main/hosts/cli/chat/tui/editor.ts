import { graphemesOf, rowsOf, widthOf } from './rows.ts'

/** What is being typed. `at` is the cursor, as an index into the text. */
export interface Typed {
  text: string
  at: number
}

export type Edit = (typed: Typed) => Typed
type Place = (typed: Typed) => number

/** Longer than any grapheme that a keyboard makes. */
const lookAround = 64

export function typedOf(text: string): Typed {
  return { text, at: text.length }
}

export const places = {
  left: ({ text, at }) =>
    at - (graphemesOf(text.slice(Math.max(at - lookAround, 0), at)).at(-1)?.length ?? 0),
  right: ({ text, at }) => at + (graphemesOf(text.slice(at, at + lookAround))[0]?.length ?? 0),
  lineStart: ({ text, at }) => text.slice(0, at).lastIndexOf('\n') + 1,
  lineEnd: ({ text, at }) => `${text}\n`.indexOf('\n', at),
  wordLeft({ text, at }) {
    let start = text.slice(0, at).trimEnd().length
    while (start > 0 && /\S/.test(text.charAt(start - 1))) start -= 1
    return start
  },
  wordRight: ({ text, at }) => at + (/^\s*\S*/.exec(text.slice(at))?.[0].length ?? 0),
} satisfies Record<string, Place>

export function moveTo(place: Place): Edit {
  return (typed) => ({ ...typed, at: place(typed) })
}

export function deleteTo(place: Place): Edit {
  return (typed) => {
    const [start, end] = [Math.min(typed.at, place(typed)), Math.max(typed.at, place(typed))]
    return { text: typed.text.slice(0, start) + typed.text.slice(end), at: start }
  }
}

export function insert(added: string): Edit {
  return ({ text, at }) => ({
    text: text.slice(0, at) + added + text.slice(at),
    at: at + added.length,
  })
}

/** To the same cell of the line above or below. Undefined where there is none. */
export function moveByLine(typed: Typed, step: -1 | 1): Typed | undefined {
  const { text, at } = typed
  const within = step < 0 ? places.lineStart(typed) - 1 : places.lineEnd(typed) + 1
  if (within < 0 || within > text.length) return undefined

  const other = { text, at: within }
  const line = text.slice(places.lineStart(other), places.lineEnd(other))
  const cells = widthOf(text.slice(places.lineStart(typed), at))
  const passed = cells === 0 ? '' : (rowsOf(line, cells, false)[0] ?? '')
  return { text, at: places.lineStart(other) + passed.length }
}

export interface EditorView {
  rows: string[]
  cursor: { x: number; y: number }
  /** Whether there is text above the first row. */
  isScrolled: boolean
}

/** At most `height` rows around the cursor. Only lines that could show are laid out. */
export function viewOf(typed: Typed, width: number, height: number): EditorView {
  const { text, at } = typed
  const [start, end] = [places.lineStart(typed), places.lineEnd(typed)]
  const laidOut = (lines: string[]) => lines.flatMap((line) => rowsOf(line, width))
  const linesAbove = text.slice(0, start).split('\n').slice(0, -1)
  const above = laidOut(linesAbove.slice(-height))
  const below = laidOut(
    text
      .slice(end)
      .split('\n', height + 1)
      .slice(1),
  )
  const own = rowsOf(text.slice(start, end), width)

  let [row, offset] = [0, at - start]
  for (const each of own.slice(0, -1)) {
    if (offset < each.length) break
    offset -= each.length
    row += 1
  }

  const y = above.length + row
  const top = Math.max(y - height + 1, 0)
  return {
    rows: [...above, ...own, ...below].slice(top, top + height),
    cursor: { x: Math.min(widthOf(own[row]?.slice(0, offset) ?? ''), width), y: y - top },
    isScrolled: top > 0,
  }
}
