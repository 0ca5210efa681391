import { useEffect } from 'react'
import { type CommandId, commands } from '../../main/contract/index.ts'
import { isDesktop, onEvent } from '../client/runtime.ts'
import { startTab, togglePane } from '../features/terminal/pane-state.ts'
import { isShortcut } from '../ui/keys.ts'
import { goTo, newConversation, showOverlay, toggleSidebar, usePlace } from './navigation.ts'
import { switchTheme } from './theme.ts'

export const commandIds = Object.keys(commands) as CommandId[]

const effects: Record<CommandId, () => void> = {
  'conversation.new': () => newConversation(),
  'agent.new': () => showOverlay('new-agent'),
  'note.new': () => showOverlay('new-note'),
  'folder.open': () => showOverlay('open-folder'),
  'terminal.new': () => startTab({ agent: usePlace.getState().agent }),
  'go.settings': () => goTo('settings'),
  'go.palette': () => showOverlay('palette'),
  'go.conversation': () => goTo('conversation'),
  'go.inbox': () => goTo('inbox'),
  'go.memory': () => goTo('memory'),
  'go.usage': () => goTo('usage'),
  'view.sidebar': toggleSidebar,
  'view.terminal': togglePane,
  'view.theme': switchTheme,
  'help.shortcuts': () => showOverlay('shortcuts'),
}

export function runCommand(id: CommandId): void {
  effects[id]()
}

/** On the desktop the native menu owns the shortcuts. In a browser the page does. */
export function useCommandShortcuts(): void {
  useEffect(() => (isDesktop ? followMenu() : followKeys()), [])
}

function followMenu(): () => void {
  return onEvent((event) => {
    const id = commandIds.find((id) => event.type === 'window.command' && id === event.command)
    if (id) runCommand(id)
  })
}

function followKeys(): () => void {
  function onKeyDown(event: KeyboardEvent): void {
    const id = commandIds.find((id) => isShortcut(event, commands[id].shortcut ?? ''))
    if (!id || event.defaultPrevented) return

    event.preventDefault()
    runCommand(id)
  }

  window.addEventListener('keydown', onKeyDown)
  return () => window.removeEventListener('keydown', onKeyDown)
}
