import { dateIn } from '../days.ts'

/** A line on the way in, and a run of lines on the way out. */
export interface Passage {
  text: string
  /** Undefined where the text does not say. */
  day?: number | undefined
  messageId?: string
}

const passageCharacters = 450
/** A cut that finds no space repeats this much, so that a word is whole on one side. */
const cutMargin = 16
/** A date on a longer line is something that the note mentions, not when it was written. */
const datedLineCharacters = 80

/** A heading or a short line with a date in it dates what follows, as in a journal. */
export function linesOfNote(body: string, day: number | undefined): Passage[] {
  return linesIn(body).map((text) => {
    if (text.length <= datedLineCharacters) day = dateIn(text) ?? day
    return { text, day }
  })
}

export function linesIn(text: string): string[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== '')
}

/** Each passage begins with the line that ended the one before, so an answer keeps its question. */
export function packed(lines: Passage[]): Passage[] {
  const passages: Passage[] = []
  let held: Passage[] = []
  let size = 0

  for (const line of lines.flatMap(inPieces)) {
    const last = held.at(-1)
    const isNewDay = last?.day !== undefined && last.day !== line.day
    if (last && (isNewDay || size + line.text.length > passageCharacters)) {
      passages.push(joined(held))
      held = isNewDay || held.length === 1 ? [] : [last]
      size = held[0]?.text.length ?? 0
    }
    held.push(line)
    size += line.text.length + 1
  }
  return held.length > 0 ? [...passages, joined(held)] : passages
}

function joined(lines: Passage[]): Passage {
  const text = lines.map((line) => line.text).join('\n')
  return { ...lines[0], day: lines.at(-1)?.day, text: text.toWellFormed() }
}

function inPieces(line: Passage): Passage[] {
  const pieces: Passage[] = []
  let start = 0
  while (line.text.length - start > passageCharacters) {
    const stretch = line.text.slice(start, start + passageCharacters)
    const cut = cutIn(stretch)
    pieces.push({ ...line, text: stretch.slice(0, cut).trim() })
    start += cut ?? passageCharacters - cutMargin
  }
  return [...pieces, { ...line, text: line.text.slice(start).trim() }]
}

/** After the last sentence or else the last word, unless that would leave very little. */
function cutIn(stretch: string): number | undefined {
  return [/^.*(?:[.!?]\s|[。！？])/s, /^.*\s/s]
    .map((ending) => ending.exec(stretch)?.[0].length ?? 0)
    .find((length) => length > passageCharacters / 3)
}
