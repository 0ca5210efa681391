import { structuredPatch } from 'diff'
import { lineEndOf } from './text.ts'

/** Past this many changed lines a minimal diff would stall the thread, and help no reader. */
const longestEdit = 1000
const longestKeptDiff = 200_000

/** The hunks of a unified diff, without file headers. Empty when the texts are equal. */
export function unifiedDiff(before: string, after: string): string {
  const options = { context: 3, maxEditLength: longestEdit }
  const patch = structuredPatch('', '', ended(before, after), ended(after, before), '', '', options)
  const hunks = patch?.hunks ?? [replacingAll(before, after)]

  return hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines.filter((line) => !line.startsWith('\\')),
    ])
    .join('\n')
}

export function addedLines(diff: string): string[] {
  return diff.split(/\r?\n/).flatMap((line) => (line.startsWith('+') ? line.slice(1) : []))
}

/** A diff as it is kept with a tool's result. The one that a person approves is whole. */
export function shortenedDiff(diff: string): string {
  if (diff.length <= longestKeptDiff) return diff
  return `${diff.slice(0, longestKeptDiff).toWellFormed()}\n… the rest of this diff was not kept`
}

/** A last line that only gains its line end, as in an append, has not changed for a reader. */
function ended(text: string, other: string): string {
  const lineEnd = lineEndOf(text)
  return text === '' || text.endsWith('\n') || other === text + lineEnd ? text : text + lineEnd
}

function replacingAll(before: string, after: string) {
  const removed = linesOf(before).map((line) => `-${line}`)
  const added = linesOf(after).map((line) => `+${line}`)
  const lines = removed.concat(added)
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n')
}
