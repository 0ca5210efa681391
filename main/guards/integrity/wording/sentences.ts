/** A part of a text: `text` is exactly what stands there from `start` to `end`. */
export interface Span {
  text: string
  start: number
  end: number
}

export type Block = 'paragraph' | 'heading' | 'item' | 'todo' | 'quote' | 'row' | 'code'

/** Without the mark that opens its line, such as a bullet. */
export interface Sentence extends Span {
  block: Block
  /** The nearest heading above it. */
  heading?: string
  /** The line that opens its list, such as "Ideas that we dropped:". */
  leadIn?: string
  isQuestion: boolean
}

interface Passage {
  block: Block
  start: number
  end: number
}

/** A longer sentence comes in parts, so that the work on any one of them is bounded. */
const longestSentence = 600

const marks: [Block, RegExp][] = [
  ['heading', /^ {0,3}#{1,6}\s+/],
  ['quote', /^\s*>[>\s]*/],
  ['todo', /^\s*[-*+]\s+\[[ xX]\]\s+/],
  ['item', /^\s*(?:[-*+•–]|\d{1,3}[.)])\s+/],
  ['row', /^\s*(?=\|)/],
]
const fence = /^\s*(`{3,}|~{3,})/
const stop = /[.!?…؟।]{1,4}["'”’»)\]*_]{0,4}(?=\s)|[。！？]{1,4}[」』”]?/gu
const neverLast =
  /(?:^|[^\p{L}.])(?:mr|mrs|ms|dr|prof|st|mt|vs|cf|e\.g|i\.e|z\.b|approx|ca|incl|fig|nr)$/iu
const initial = /(?:^|\p{Lu}\p{L}*\.?\s)\p{Lu}$/u
const seldomLast =
  /(?:\p{L}\.\p{L}|\.|\b(?:etc|no|inc|ltd|jr|sr|oz|lbs?|min|max|tb?sp|jan|feb|mar|apr|ju[nl]|aug|sept?|oct|nov|dec|mon|tues?|wed|thu|thurs|fri))$/iu

/** The sentences of plain or Markdown text, in order. A line of code or of a table is one. */
export function* sentencesOf(text: string): Generator<Sentence> {
  let heading: string | undefined
  let leadIn: string | undefined

  for (const passage of passagesOf(text)) {
    const { block } = passage
    if (block === 'heading' || block === 'paragraph') leadIn = undefined
    if (block === 'heading') heading = undefined

    let last = ''
    for (const span of spansOf(text, passage)) {
      const isQuestion = /[?？؟][!"'”’)*_]*$/.test(span.text.slice(-8))
      yield { ...span, block, heading, leadIn, isQuestion }
      last = span.text
    }

    if (block === 'heading') heading = last
    if (block === 'paragraph' && /:[*_]*$|^\*\*[^*]+\*\*$/.test(last)) leadIn = last
  }
}

/** Lines, of which those that were merely wrapped are joined again. */
function* passagesOf(text: string): Generator<Passage> {
  let open: Passage | undefined
  let openFence: string | undefined

  for (const { 0: line, index: start } of text.matchAll(/[^\r\n]+/g)) {
    const end = start + line.length
    const opening = line.slice(0, 80)
    const fenceMark = fence.exec(opening)?.[1]
    const [block, mark] = openFence ? (['code', ''] as const) : markOf(opening)

    if (open && block === 'paragraph' && !fenceMark && runsOn(text, open, start)) {
      open.end = end
      continue
    }
    if (open) yield open
    open = undefined

    if (fenceMark && !openFence) openFence = fenceMark
    else if (openFence && fenceMark?.startsWith(openFence)) openFence = undefined
    else open = { block, start: start + mark.length, end }
  }
  if (open) yield open
}

function markOf(opening: string): [Block, string] {
  for (const [block, pattern] of marks) {
    const mark = pattern.exec(opening)
    if (mark) return [block, mark[0]]
  }
  return ['paragraph', '']
}

function runsOn(text: string, { block, start, end }: Passage, next: number): boolean {
  if (block === 'heading' || block === 'row' || block === 'code' || end - start < 50) return false
  return /^\r?\n *\p{Ll}(?![\w -]{0,30}:\s)/u.test(text.slice(end, next + 40))
}

function* spansOf(text: string, { block, start, end }: Passage): Generator<Span> {
  let from = start
  while (from < end) {
    const window = text.slice(from, Math.min(end, from + longestSentence))
    const isLast = from + window.length === end
    const isWhole = block === 'code' || block === 'row'
    const length =
      (isWhole ? undefined : firstStop(window)) ?? (isLast ? window.length : lastGap(window))

    const span = trimmed(window.slice(0, length), from)
    if (span) yield span
    from += length
  }
}

function firstStop(window: string): number | undefined {
  for (const { 0: mark, index } of window.matchAll(stop)) {
    const end = index + mark.length
    const before = window.slice(Math.max(0, index - 20), index + (mark.startsWith('..') ? 1 : 0))
    const goesOn = /^\s+[\p{Ll}\d(]/u.test(window.slice(end, end + 4))

    if (mark === '.' && (neverLast.test(before) || initial.test(before))) continue
    if (goesOn && (seldomLast.test(before) || /["'”’)]$/.test(mark))) continue
    return end
  }
  return undefined
}

function lastGap(window: string): number {
  const gap = window.lastIndexOf(' ')
  if (gap > window.length / 2) return gap
  return window.length - (/[\ud800-\udbff]$/.test(window) ? 1 : 0)
}

/** Undefined where there is no letter or digit in it. */
export function trimmed(text: string, at: number): Span | undefined {
  if (!/[\p{L}\p{N}]/u.test(text)) return undefined
  const start = at + text.length - text.trimStart().length
  const inner = text.trim()
  return { text: inner, start, end: start + inner.length }
}

/** A sentence as a model should read it: no emphasis, backticks or targets of links. */
export function withoutMarkup(sentence: string): string {
  return sentence
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/\*+|`+|~~|\[\[|\]\]|(?<![\p{L}\p{N}])_+|_+(?![\p{L}\p{N}])/gu, '')
    .replace(/[\s|]+/g, ' ')
    .trim()
}
