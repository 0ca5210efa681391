import type { ITheme } from '@xterm/xterm'
import type { TerminalColours } from '../../../main/contract/index.ts'

/** The colours that an atmosphere blends are computed as rgb(), and a terminal is told hexadecimals. */
export function token(name: string): string {
  const value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim()
  const levels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(value)?.slice(1)
  return levels
    ? `#${levels.map((level) => Number(level).toString(16).padStart(2, '0')).join('')}`
    : value
}

export function paneColours(): TerminalColours {
  return { text: token('ink'), background: token('paper') }
}

export function paneTheme(): ITheme {
  const isDark = document.documentElement.dataset.theme === 'dark'
  const [red, green, yellow] = [token('failure'), token('terminal-green'), token('attention')]
  const [blue, magenta, cyan] = [token('code-name'), token('code-keyword'), token('terminal-cyan')]

  return {
    foreground: token('ink'),
    background: token('paper'),
    cursor: token('moss'),
    cursorAccent: token('paper'),
    selectionBackground: token('terminal-selection'),
    black: token(isDark ? 'line' : 'ink'),
    white: token(isDark ? 'ink-soft' : 'line'),
    brightBlack: token('line-strong'),
    brightWhite: token(isDark ? 'ink' : 'raised'),
    ...{ red, green, yellow, blue, magenta, cyan },
    ...{ brightRed: red, brightGreen: green, brightYellow: yellow },
    ...{ brightBlue: blue, brightMagenta: magenta, brightCyan: cyan },
  }
}
