import { SerializeAddon } from '@xterm/addon-serialize'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import headless, { type Terminal } from '@xterm/headless'
import { type TerminalColours, terminalLimits } from '../../../../contract/index.ts'
import type { Look } from '../protocol.ts'

/** A terminal that nobody sees. It alone answers a program's queries, so each is answered once. */
export interface Screen {
  draw(output: string, onDrawn: () => void): void
  restyle(look: Look): void
  size(): { columns: number; rows: number }
  /** What brings an empty terminal of the same size to this state. It holds no query. */
  serialize(): string
  text: () => string
}

/** Past about this many characters, a redraw leaves out the oldest scrollback. */
const longestRedraw = 4 * 1024 * 1024
const sampleLines = 250

export function createScreen(answer: (reply: string) => void): Screen {
  const terminal = new headless.Terminal({
    scrollback: terminalLimits.scrollbackLines,
    allowProposedApi: true,
    logLevel: 'off',
  })
  const serializer = new SerializeAddon()
  let colours: TerminalColours = { text: '#ffffff', background: '#000000' }

  terminal.loadAddon(serializer)
  terminal.loadAddon(new Unicode11Addon())
  terminal.unicode.activeVersion = '11'

  terminal.onData(answer)
  for (const [code, part] of [
    [10, 'text'],
    [11, 'background'],
  ] as const) {
    terminal.parser.registerOscHandler(code, (request) => {
      if (request === '?') answer(`\x1b]${code};${asXColour(colours[part])}\x1b\\`)
      return true
    })
  }

  return {
    draw: (output, onDrawn) => terminal.write(output, onDrawn),
    restyle(look) {
      terminal.resize(look.columns, look.rows)
      colours = look.colours ?? colours
    },
    size: () => ({ columns: terminal.cols, rows: terminal.rows }),
    serialize() {
      const sample = serializer.serialize({ scrollback: sampleLines })
      const scrollback = Math.floor((sampleLines * longestRedraw) / (sample.length + 1))
      return serializer.serialize({ scrollback }) + unserializedModes(terminal)
    },
    text: () => textOf(terminal),
  }
}

function asXColour(hex: string): string {
  return hex.replace(/#(..)(..)(..)/, 'rgb:$1$1/$2$2/$3$3')
}

interface Insides {
  buffer: { scrollTop: number; scrollBottom: number }
  coreService: { isCursorHidden: boolean }
  coreMouseService: { activeEncoding: string }
}

/** Full-screen programs rely on these, and xterm neither serializes them nor has an API for them. */
function unserializedModes(terminal: Terminal): string {
  const { buffer, coreService, coreMouseService } = (terminal as unknown as { _core: Insides })
    ._core
  const { cursorX, cursorY } = terminal.buffer.active
  const hasRegion = buffer.scrollTop > 0 || buffer.scrollBottom < terminal.rows - 1
  const row = cursorY - (terminal.modes.originMode ? buffer.scrollTop : 0)

  return [
    coreService.isCursorHidden && '\x1b[?25l',
    coreMouseService.activeEncoding === 'SGR' && '\x1b[?1006h',
    hasRegion && `\x1b[${buffer.scrollTop + 1};${buffer.scrollBottom + 1}r`,
    // Setting a region moves the cursor, and the serializer misplaces it after a full last line.
    cursorX < terminal.cols && `\x1b[${row + 1};${cursorX + 1}H`,
  ]
    .filter(Boolean)
    .join('')
}

function textOf({ buffer: { active } }: Terminal): string {
  const lines = Array.from({ length: active.length }, (_, row) => {
    const text = active.getLine(row)?.translateToString(true) ?? ''
    return active.getLine(row + 1)?.isWrapped ? text : `${text}\n`
  })
  return lines.join('').trimEnd()
}
