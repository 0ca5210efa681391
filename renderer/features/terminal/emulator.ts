import { FitAddon } from '@xterm/addon-fit'
import { SearchAddon } from '@xterm/addon-search'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { WebLinksAddon } from '@xterm/addon-web-links'
import { type IFunctionIdentifier, Terminal } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { terminalLimits } from '../../../main/contract/index.ts'
import { paneTheme, token } from './colours.ts'

export interface Emulator {
  terminal: Terminal
  search: SearchAddon
  /** Takes the size of its box, within the limits. */
  fit(): void
}

/** Device attributes, status and cursor reports, mode reports, and the window's size. */
const queries: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
  { final: 't' },
]
const colourCodes = [4, 10, 11, 12]

export function createEmulator(box: HTMLElement): Emulator {
  const showAddress = (_event: MouseEvent, address: string) => void (box.title = address)
  const linking = { hover: showAddress, leave: () => box.removeAttribute('title') }

  const terminal = new Terminal({
    allowProposedApi: true,
    scrollback: terminalLimits.scrollbackLines,
    fontFamily: token('font-code'),
    fontSize: 13,
    lineHeight: 1.2,
    minimumContrastRatio: 4.5,
    theme: paneTheme(),
    logLevel: 'off',
    linkHandler: { activate: openLink, ...linking },
  })
  const [fitter, search] = [new FitAddon(), new SearchAddon()]
  for (const addon of [
    fitter,
    search,
    new Unicode11Addon(),
    new WebLinksAddon(openLink, linking),
  ]) {
    terminal.loadAddon(addon)
  }
  terminal.unicode.activeVersion = '11'
  leaveQueriesUnanswered(terminal)
  terminal.open(box)

  return {
    terminal,
    search,
    fit() {
      const { cols = NaN, rows = NaN } = fitter.proposeDimensions() ?? {}
      if (Number.isNaN(cols + rows)) return
      terminal.resize(Math.min(cols, terminalLimits.columns), Math.min(rows, terminalLimits.rows))
    },
  }
}

/** The tab's own screen has answered them. A second answer would be typed into the shell. */
function leaveQueriesUnanswered({ parser }: Terminal): void {
  for (const query of queries) parser.registerCsiHandler(query, () => true)
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true)
  for (const code of colourCodes) parser.registerOscHandler(code, (data) => data.includes('?'))
}

/** On the desktop, a new window's address goes to the system browser. */
function openLink(_event: MouseEvent, address: string): void {
  if (/^https?:\/\//i.test(address)) window.open(address, '_blank', 'noopener,noreferrer')
}
