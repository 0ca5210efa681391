import { harmless } from '../../terminal.ts'
import { deleteTo, type Edit, insert, moveByLine, places, type Typed, typedOf } from './editor.ts'

/** The input and its history. That is kept in memory alone, so no file holds what was said. */
export interface Composer {
  typed(): Typed
  edit(edit: Edit): void
  /** Up or down a line, and beyond the first or the last one through the history. */
  step(direction: -1 | 1): void
  /** What Enter does: gives the text, or after a backslash breaks the line. */
  enter(): string | undefined
  /** Empties it. The text can be had back from the history. */
  clear(): void
  /** Puts something back, ahead of whatever has been typed since. */
  restore(text: string): void
  remember(text: string): void
}

const historyKept = 200

export function createComposer(): Composer {
  let typed = typedOf('')
  const history: string[] = []
  /** How far back in the history it is, and what stood there before. */
  let browsing = { back: 0, unsent: '' }

  function remember(text: string): void {
    if (text.trim() !== '' && text !== history.at(-1)) history.push(harmless(text))
    if (history.length > historyKept) history.shift()
  }

  function clear(): void {
    remember(typed.text)
    typed = typedOf('')
    browsing = { back: 0, unsent: '' }
  }

  function browse(direction: -1 | 1): void {
    const back = browsing.back - direction
    if (back < 0 || back > history.length) return

    browsing = { back, unsent: browsing.back === 0 ? typed.text : browsing.unsent }
    typed = typedOf(back === 0 ? browsing.unsent : (history.at(-back) ?? ''))
  }

  return {
    typed: () => typed,
    edit: (edit) => void (typed = edit(typed)),
    clear,
    remember,
    step(direction) {
      const moved = moveByLine(typed, direction)
      if (moved) typed = moved
      else browse(direction)
    },
    enter() {
      const { text, at } = typed
      if (text[at - 1] === '\\' && at === places.lineEnd(typed)) {
        typed = insert('\n')(deleteTo(places.left)(typed))
        return undefined
      }
      clear()
      return text
    },
    restore: (text) => void (typed = typedOf([text, typed.text].filter(Boolean).join('\n'))),
  }
}
