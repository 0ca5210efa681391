import type { Terminal } from '@xterm/xterm'
import type { TerminalOutput } from '../../../main/contract/index.ts'
import { hasCode } from '../../client/failures.ts'
import { pause } from '../../client/pause.ts'
import { call } from '../../client/runtime.ts'
import { coalesced } from '../../client/coalesced.ts'
import { toastFailure } from '../../ui/toasts.tsx'
import { paneColours, paneTheme } from './colours.ts'
import type { Emulator } from './emulator.ts'
import { createTyping, pasteable } from './typing.ts'

/** One name for the page, so that however fast tabs are switched it holds one connection. */
const viewer = crypto.randomUUID()
const retryMs = 1000
const focusReports = ['\x1b[I', '\x1b[O']

interface Attachment {
  id: string
  box: HTMLElement
  signal: AbortSignal
}

/** Joins an emulator to a tab, until the signal aborts. Rejects if the output cannot be read. */
export async function attach(emulator: Emulator, { id, box, signal }: Attachment): Promise<void> {
  const { terminal } = emulator
  let isRedrawing = true

  const type = createTyping((piece) => call('terminals.write', { id, ...piece }), report)
  // Switching focus reports on makes xterm send one, and a redraw is no news to the program.
  terminal.onData((data) => (isRedrawing && focusReports.includes(data) ? undefined : type(data)))
  terminal.onBinary((data) => type(data, true))
  box.addEventListener('paste', (event) => paste(terminal, event), { capture: true, signal })

  const sendLook = coalesced(async () => {
    const look = { columns: terminal.cols, rows: terminal.rows, colours: paneColours() }
    await call('terminals.resize', { id, ...look }).catch(report)
  })

  function refit(): void {
    if (isRedrawing) return
    emulator.fit()
    sendLook()
  }

  async function draw({ data, redraw }: TerminalOutput): Promise<void> {
    if (redraw) {
      isRedrawing = true
      terminal.reset()
      terminal.resize(redraw.columns, redraw.rows)
    }
    await new Promise<void>((drawn) => terminal.write(data, drawn))
    isRedrawing = false
    if (redraw && !signal.aborted) refit()
  }

  followSurroundings(terminal, { box, signal }, refit)
  await follow(id, draw, signal)
}

/** Reads one piece ahead of what is drawn and no more, which is what paces the program. */
async function follow(
  id: string,
  draw: (output: TerminalOutput) => Promise<void>,
  signal: AbortSignal,
) {
  let after: number | undefined
  let drawing: Promise<void> | undefined

  while (await whenSeen(signal)) {
    try {
      const output = await call('terminals.read', { id, after, viewer })
      await drawing
      if (signal.aborted) return

      drawing = draw(output)
      if (output.isLast) return
      after = output.offset
    } catch (error) {
      if (!hasCode(error, 'runtime_unavailable')) throw error
      await pause(retryMs)
    }
  }
}

/** A hidden page draws slowly, and would hold the program back. False once the signal aborts. */
async function whenSeen(signal: AbortSignal): Promise<boolean> {
  if (document.hidden) {
    await new Promise((resolve) => {
      document.addEventListener('visibilitychange', resolve, { once: true, signal })
    })
  }
  return !signal.aborted
}

function followSurroundings(
  terminal: Terminal,
  { box, signal }: Omit<Attachment, 'id'>,
  refit: () => void,
) {
  const sizes = new ResizeObserver(refit)
  const themes = new MutationObserver(() => {
    terminal.options.theme = paneTheme()
    refit()
  })

  sizes.observe(box)
  themes.observe(document.documentElement, { attributeFilter: ['data-theme'] })
  // Where two windows show one tab, the one in use sets its size.
  box.addEventListener('focusin', refit, { signal })
  signal.addEventListener('abort', () => {
    sizes.disconnect()
    themes.disconnect()
  })
}

function paste(terminal: Terminal, event: ClipboardEvent): void {
  event.preventDefault()
  event.stopPropagation()
  terminal.paste(pasteable(event.clipboardData?.getData('text/plain') ?? ''))
}

/** That a tab has ended, closed or lost Croft is on screen already. */
function report(error: unknown): void {
  const shownElsewhere = ['read_only', 'not_found', 'worker_failed', 'runtime_unavailable'] as const
  if (!shownElsewhere.some((code) => hasCode(error, code))) toastFailure(error)
}
