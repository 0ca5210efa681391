import { type ReactNode, useEffect, useEffectEvent, useId, useRef, useState } from 'react'
import type { TerminalTab } from '../../../main/contract/index.ts'
import { hasCode } from '../../client/failures.ts'
import { ErrorNotice } from '../../ui/notice.tsx'
import { toastFailure } from '../../ui/toasts.tsx'
import { attach } from './attach.ts'
import { createEmulator, type Emulator } from './emulator.ts'
import { FindBar } from './find-bar.tsx'
import { keyOfRun, togglePane, usePane, usePaneMoment } from './pane-state.ts'
import { terminalKeyOf, terminalKeys } from './terminal-keys.ts'

interface TabViewProps {
  tab: TerminalTab
  finding: boolean
  onFinding: (finding: boolean) => void
  onLeave: () => void
}

/** One run of one tab. Only the chosen tab is drawn: the others keep their screens in Croft. */
export function TabView({ tab, finding, onFinding, onLeave }: TabViewProps): ReactNode {
  const box = useRef<HTMLDivElement>(null)
  const hintId = useId()
  const [emulator, setEmulator] = useState<Emulator>()
  const [error, setError] = useState<unknown>()
  const [attempt, setAttempt] = useState(0)
  // While a wish is open, so may be its dialog, which would take the focus back.
  const wantsFocus = usePaneMoment(
    ({ toFocus, wish }) => !wish && (toFocus === 'any' || toFocus === keyOfRun(tab)),
  )
  const { id } = tab
  const name = `${tab.agent}’s terminal: ${tab.title}`

  function find(): void {
    onFinding(true)
    box.current?.parentElement?.querySelector<HTMLInputElement>('[role=search] input')?.select()
  }

  /** Returns whether the key is the program's. */
  const onKey = useEffectEvent((event: KeyboardEvent): boolean => {
    const key = terminalKeyOf(event)
    if (key === undefined) return true
    // The browser pastes by itself, and so needs no leave to read the clipboard.
    if (key === 'paste' || event.type !== 'keydown') return false

    event.preventDefault()
    if (key === 'copy') copy(emulator?.terminal.getSelection())
    if (key === 'find') find()
    if (key === 'leave') onLeave()
    if (key === 'hide') togglePane()
    return false
  })

  useEffect(() => {
    if (!box.current) return
    const created = createEmulator(box.current)
    const { terminal } = created
    const attached = new AbortController()
    const { signal } = attached

    terminal.textarea?.setAttribute('aria-label', name)
    terminal.textarea?.setAttribute('aria-describedby', hintId)
    terminal.attachCustomKeyEventHandler((event) => onKey(event))
    terminal.options.screenReaderMode = usePane.getState().forScreenReader
    const unsubscribe = usePane.subscribe(({ forScreenReader }) => {
      terminal.options.screenReaderMode = forScreenReader
    })

    attach(created, { id, box: box.current, signal }).catch((cause: unknown) => {
      if (!signal.aborted && !hasCode(cause, 'not_found')) setError(cause)
    })
    setEmulator(created)

    return () => {
      unsubscribe()
      attached.abort()
      terminal.dispose()
    }
  }, [id, name, hintId, attempt])

  useEffect(() => {
    if (!wantsFocus || !emulator) return
    emulator.terminal.focus()
    usePaneMoment.setState({ toFocus: null })
  }, [wantsFocus, emulator])

  function retry(): void {
    setError(undefined)
    setAttempt(attempt + 1)
  }

  return (
    <div className="terminal-view">
      {finding && emulator && <FindBar emulator={emulator} onClose={() => onFinding(false)} />}
      {!tab.ending && <ErrorNotice error={error} onRetry={retry} />}
      <div ref={box} className="terminal-box" />
      <p id={hintId} hidden>
        Press {terminalKeys.leave.shortcut} to move out of the terminal. The pane’s menu has a mode
        for screen readers.
      </p>
    </div>
  )
}

function copy(selection: string | undefined): void {
  if (selection) navigator.clipboard.writeText(selection).catch(toastFailure)
}
