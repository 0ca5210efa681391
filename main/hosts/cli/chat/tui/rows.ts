import stringWidth from 'string-width'

const segmenter = new Intl.Segmenter()
const isAscii = (text: string) => /^[\t -~]*$/.test(text)
const tab = '    '

/** What a reader takes for single characters, such as a letter with its accent. */
export function graphemesOf(text: string): string[] {
  if (isAscii(text)) return text.split('')
  return Array.from(segmenter.segment(text), ({ segment }) => segment)
}

export function withoutTabs(text: string): string {
  return text.replaceAll('\t', tab)
}

/** In the terminal's cells. */
export function widthOf(text: string): number {
  return isAscii(text) ? withoutTabs(text).length : stringWidth(withoutTabs(text))
}

/**
 * Breaks one line into rows which, joined, are that line again. A row may end in one space beyond
 * the width. More text changes only the last row, so a stream's earlier rows can be printed for good.
 */
export function rowsOf(line: string, width: number, isProse = true): string[] {
  const rows: string[] = []
  let [row, used, afterSpace] = ['', 0, 0]

  for (const grapheme of graphemesOf(line)) {
    const cells = widthOf(grapheme)
    const room = grapheme === ' ' && isProse ? width + 1 : width
    while (row !== '' && used + cells > room) {
      const end = afterSpace > 0 ? afterSpace : row.length
      rows.push(row.slice(0, end))
      row = row.slice(end)
      used = widthOf(row)
      afterSpace = 0
    }
    row += grapheme
    used += cells
    if (grapheme === ' ' && isProse) afterSpace = row.length
  }
  return [...rows, row]
}

export function clipped(line: string, width: number): string {
  if (widthOf(line) <= width) return line
  return `${rowsOf(line.slice(0, 8 * width), width - 1, false)[0] ?? ''}…`
}
