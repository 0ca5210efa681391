import { type Line, textWidth } from './lines.ts'
import { rowsOf, withoutTabs } from './rows.ts'

/** Turns a stream of words into rows. Markdown keeps its signs, and only sets the tone. */
export interface Reply {
  /** Gives the rows that can no longer change. */
  add(text: string): Line[]
  tail(): Line | undefined
  reset(): void
}

const fence = /^\s*(```|~~~)/
const heading = /^#{1,6} /

export function createReply(columns: () => number): Reply {
  let open = ''
  /** How the open line began, once its first row has been given. */
  let start: string | undefined
  let isInCode = false

  function styled(text: string): Line {
    const line = start ?? open
    if (fence.test(line)) return { text, tone: 'quiet' }
    if (isInCode) return { text, isCode: true }
    return { text, tone: heading.test(line) ? 'strong' : undefined }
  }

  function extend(text: string, isEnded: boolean): Line[] {
    open += withoutTabs(text)
    const rows = rowsOf(open, textWidth(columns()), !isInCode)
    const given = (isEnded ? rows : rows.slice(0, -1)).map(styled)

    if (isEnded && fence.test(start ?? open)) isInCode = !isInCode
    if (given.length > 0) start = isEnded ? undefined : (start ?? open)
    open = isEnded ? '' : (rows.at(-1) ?? '')
    return given
  }

  return {
    add: (text) =>
      text.split('\n').flatMap((part, index, parts) => extend(part, index < parts.length - 1)),
    tail: () => (open === '' ? undefined : styled(open)),
    reset: () => void (isInCode = false),
  }
}
