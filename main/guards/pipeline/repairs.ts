import type { Finding } from '../../contract/index.ts'
import type { Conduct } from './action.ts'

/** Letters of scripts that put spaces between words. */
const letter = /[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\p{N}\p{M}]/u
const areOneWord = (left = '', right = '') => letter.test(left) && letter.test(right)

/** The arguments, with each finding's mend in place of its quote. `judged` is what the gate read. */
export function mendArguments(
  input: unknown,
  mendable: NonNullable<Conduct['mendable']>,
  judged: string,
  findings: Finding[],
): unknown {
  function mended(value: unknown, isOpen: boolean): unknown {
    if (typeof value === 'string') return isOpen ? mendText(value, judged, findings) : value
    if (Array.isArray(value)) return value.map((each) => mended(each, isOpen))
    if (typeof value !== 'object' || value === null) return value

    const fields = Object.entries(value).map(([name, inner]) => [
      name,
      mended(inner, isOpen || mendable.includes(name)),
    ])
    return Object.fromEntries(fields)
  }
  return mended(input, mendable === 'all')
}

/** Lines that the gate did not read were there before, and stay as they are. */
export function mendText(text: string, judged: string, findings: Finding[]): string {
  const mends = new Map(
    findings.flatMap(({ quote, mend }) => (quote && mend !== undefined ? [[quote, mend]] : [])),
  )
  const isNew = (start: number, end: number) => {
    const lineEnd = text.indexOf('\n', end)
    const lines = text.slice(text.lastIndexOf('\n', start) + 1, lineEnd < 0 ? undefined : lineEnd)
    return judged.includes(lines.replace(/^description: /, '').trim())
  }

  const places = [...mends].flatMap(([quote, mend]) =>
    startsOf(quote, text).map((start) => ({ start, end: start + quote.length, mend })),
  )
  places.sort((one, other) => one.start - other.start || other.end - one.end)

  let [result, done] = ['', 0]
  for (const { start, end, mend } of places) {
    if (start < done || (text !== judged && !isNew(start, end))) continue
    result += text.slice(done, start) + mend
    done = end
  }
  return result + text.slice(done)
}

/** Where a quote stands, other than inside a longer word. */
function startsOf(quote: string, text: string): number[] {
  const starts: number[] = []
  for (let at = text.indexOf(quote); at >= 0; at = text.indexOf(quote, at + quote.length))
    starts.push(at)

  const splitsAWord = (at: number) => areOneWord(text[at - 1], text[at])
  return starts.filter((at) => !splitsAWord(at) && !splitsAWord(at + quote.length))
}
