import type { ISearchResultChangeEvent } from '@xterm/addon-search'
import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react'
import { IconButton } from '../../ui/button.tsx'
import { isComposing } from '../../ui/keys.ts'
import { token } from './colours.ts'
import type { Emulator } from './emulator.ts'

/** xterm stops counting here. */
const mostCounted = 1000

export function FindBar({
  emulator,
  onClose,
}: {
  emulator: Emulator
  onClose: () => void
}): ReactNode {
  const { search, terminal } = emulator
  const [text, setText] = useState('')
  const [found, setFound] = useState<ISearchResultChangeEvent>()

  useEffect(() => {
    const listening = search.onDidChangeResults(setFound)
    return () => {
      listening.dispose()
      search.clearDecorations()
    }
  }, [search])

  function find(way: 'findNext' | 'findPrevious', sought = text): void {
    const [match, active] = [token('attention-line'), token('lamp')]
    const decorations = {
      matchBorder: match,
      matchOverviewRuler: match,
      activeMatchBorder: active,
      activeMatchColorOverviewRuler: active,
    }
    setText(sought)
    search[way](sought, { decorations })
  }

  function close(): void {
    onClose()
    terminal.focus()
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event.nativeEvent)) return
    if (event.key === 'Escape') close()
    else if (event.key === 'Enter') find(event.shiftKey ? 'findNext' : 'findPrevious')
    else return
    event.preventDefault()
  }

  return (
    <div className="terminal-find row" role="search">
      <input
        className="input"
        aria-label="Find in the terminal"
        placeholder="Find"
        autoFocus
        value={text}
        onChange={(event) => find('findPrevious', event.target.value)}
        onKeyDown={onKeyDown}
      />
      <span className="hint" role="status">
        {text !== '' && found && describe(found)}
      </span>
      <IconButton
        small
        icon={ChevronUp}
        label="Earlier match"
        onClick={() => find('findPrevious')}
      />
      <IconButton small icon={ChevronDown} label="Later match" onClick={() => find('findNext')} />
      <IconButton small icon={X} label="Stop finding" onClick={close} />
    </div>
  )
}

function describe({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return 'No match'
  if (resultCount >= mostCounted) return `${mostCounted.toLocaleString()} or more`
  return resultIndex < 0 ? `${resultCount} found` : `${resultIndex + 1} of ${resultCount}`
}
