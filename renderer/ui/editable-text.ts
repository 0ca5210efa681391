const byteOrderMark = '\uFEFF'
const lineEnd = /\r\n|\r|\n/g

/** A text as the editor holds it: no byte order mark, and one kind of line end. */
export function toEditable(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(lineEnd, '\n')
}

/** Carries one edit back into a text. Its mark, and the ends of the lines around the edit, stay. */
export function fromEditable(edited: string, original: string): string {
  const mark = original.startsWith(byteOrderMark) ? byteOrderMark : ''
  if (!original.includes('\r')) return mark + edited

  const ends = original.match(lineEnd) ?? []
  const [before, after] = [toEditable(original).split('\n'), edited.split('\n')]
  const sameAtStart = commonRun(before, after)
  const sameAtEnd = commonRun(
    before.slice(sameAtStart).reverse(),
    after.slice(sameAtStart).reverse(),
  )

  function endOf(line: number): string {
    if (line === after.length - 1) return ''

    const isAfterEdit = line >= after.length - sameAtEnd
    const was = isAfterEdit ? line - after.length + before.length : Math.min(line, sameAtStart)
    return ends[was] ?? ends.at(-1) ?? '\n'
  }

  return mark + after.map((text, line) => text + endOf(line)).join('')
}

function commonRun(some: string[], others: string[]): number {
  const firstDifference = some.findIndex((line, index) => line !== others[index])
  return firstDifference === -1 ? some.length : firstDifference
}
