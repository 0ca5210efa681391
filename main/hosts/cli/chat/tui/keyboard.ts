import { emitKeypressEvents, type Interface, type Key } from 'node:readline'
import { harmless } from '../../terminal.ts'
import { deleteTo, type Edit, insert, moveTo, places } from './editor.ts'

export type Command =
  'enter' | 'up' | 'down' | 'tab' | 'escape' | 'interrupt' | 'end' | 'suspend' | 'redraw'

const lineBreak = insert('\n')

const bindings: Partial<Record<string, Command | Edit>> = {
  // A program that drives the terminal may end a line with either.
  return: 'enter',
  enter: 'enter',
  'meta+return': lineBreak,
  'meta+enter': lineBreak,
  // Shift+Enter, in the two forms of the terminals that tell it from Enter.
  '\u001b[13;2u': lineBreak,
  '\u001b[27;2;13~': lineBreak,
  up: 'up',
  'ctrl+p': 'up',
  down: 'down',
  'ctrl+n': 'down',
  tab: 'tab',
  'meta+escape': 'escape',
  'ctrl+c': 'interrupt',
  'ctrl+d': 'end',
  'ctrl+z': 'suspend',
  'ctrl+l': 'redraw',
  left: moveTo(places.left),
  'ctrl+b': moveTo(places.left),
  right: moveTo(places.right),
  'ctrl+f': moveTo(places.right),
  home: moveTo(places.lineStart),
  'ctrl+a': moveTo(places.lineStart),
  end: moveTo(places.lineEnd),
  'ctrl+e': moveTo(places.lineEnd),
  'ctrl+left': moveTo(places.wordLeft),
  'meta+left': moveTo(places.wordLeft),
  'meta+b': moveTo(places.wordLeft),
  'ctrl+right': moveTo(places.wordRight),
  'meta+right': moveTo(places.wordRight),
  'meta+f': moveTo(places.wordRight),
  backspace: deleteTo(places.left),
  delete: deleteTo(places.right),
  'ctrl+w': deleteTo(places.wordLeft),
  'meta+backspace': deleteTo(places.wordLeft),
  'meta+d': deleteTo(places.wordRight),
  'ctrl+u': deleteTo(places.lineStart),
  'ctrl+k': deleteTo(places.lineEnd),
}

export interface Keyboard {
  take(): void
  /** Leaves the terminal's modes as they were found. */
  release(): void
}

const bracketedPaste = { on: '\u001b[?2004h', off: '\u001b[?2004l' }
/** How long an Escape waits to become the start of another key. */
const escapeCodeTimeout = 50

/** Node's own reader gives single keys, however many of them come in one write. */
export function createKeyboard(onKey: (key: Command | Edit) => void): Keyboard {
  const { stdin, stdout } = process
  const wasRaw = stdin.isRaw
  const onKeypress = readKeys(onKey)
  emitKeypressEvents(stdin, { escapeCodeTimeout } as unknown as Interface)

  return {
    take() {
      stdin.setRawMode(true).on('keypress', onKeypress).resume()
      stdout.write(bracketedPaste.on)
    },
    release() {
      stdout.write(bracketedPaste.off)
      stdin.off('keypress', onKeypress).pause().setRawMode(wasRaw)
    },
  }
}

function readKeys(onKey: (key: Command | Edit) => void): (text: unknown, key: Key) => void {
  /** Characters go in together, or else a long text would be copied once for each. */
  let gathered = ''
  let isPasting = false
  let previous = ''

  function flush(): void {
    if (isPasting || gathered === '') return
    const text = harmless(gathered.replace(/\r\n?/g, '\n'))
    gathered = ''
    onKey(insert(text))
  }

  return (_text, { name = '', sequence = '', ctrl, meta }) => {
    const isSecondHalf = sequence === '\n' && previous === '\r'
    const binding = bindings[`${ctrl ? 'ctrl+' : ''}${meta ? 'meta+' : ''}${name}`]
    previous = sequence

    if (name === 'paste-start') isPasting = true
    // Ctrl-C gets out of a paste whose end was lost.
    else if (name === 'paste-end' || (isPasting && binding === 'interrupt')) {
      isPasting = false
      flush()
    } else if (isPasting || /^\P{Cc}+$/u.test(sequence)) {
      if (gathered === '') queueMicrotask(flush)
      gathered += sequence
    } else if (!isSecondHalf) {
      flush()
      const key = bindings[sequence] ?? binding
      if (key) onKey(key)
    }
  }
}
