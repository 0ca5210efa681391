import { useEffect } from 'react'
import { type CommandId, commands, isOffered, type Offers } from '../../main/contract/index.ts'
import { isDesktop, onEvent } from '../client/runtime.ts'
import { toggleClaims } from '../features/claims/pane-state.ts'
import { beginImport } from '../features/imports/import-offer.tsx'
import { lock, switchPerson } from '../features/people/presence.ts'
import { startTab, togglePane } from '../features/terminal/pane-state.ts'
import { isShortcut } from '../ui/keys.ts'
import {
  goTo,
  newConversation,
  openCouncil,
  openStarter,
  openSubject,
  openToday,
  showOverlay,
  toggleSidebar,
  usePlace,
} from './navigation.ts'
import { switchTheme } from './theme.ts'

export function commandsOffered(offers: Offers): CommandId[] {
  return (Object.keys(commands) as CommandId[]).filter((id) => isOffered(commands[id], offers))
}

const effects: Record<CommandId, () => void> = {
  'conversation.new': () => newConversation(),
  'agent.new': () => showOverlay('new-agent'),
  'note.new': () => showOverlay('new-note'),
  'workflow.new': () => openStarter({ kind: 'workflow', example: null }),
  'import.open': () => beginImport(),
  'folder.open': () => showOverlay('open-folder'),
  'terminal.new': () => startTab({ agent: usePlace.getState().agent }),
  'person.switch': () => switchPerson(),
  'person.lock': lock,
  'go.settings': () => goTo('settings'),
  'go.palette': () => showOverlay('palette'),
  'go.today': () => openToday(),
  'go.schedules': () => openToday('schedules'),
  'go.todos': () => openToday('todos'),
  'go.conversation': () => goTo('conversation'),
  'go.inbox': () => goTo('inbox'),
  'go.memory': () => goTo('memory'),
  'go.decisions': () => goTo('decisions'),
  'go.councils': () => openCouncil(null),
  'go.sensorium': () => goTo('sensorium'),
  'go.usage': () => goTo('usage'),
  'go.work': () => openSubject(null),
  'view.sidebar': toggleSidebar,
  'view.terminal': togglePane,
  'view.claims': toggleClaims,
  'view.theme': switchTheme,
  'help.shortcuts': () => showOverlay('shortcuts'),
}

export function runCommand(id: CommandId): void {
  effects[id]()
}

/** On the desktop the native menu owns the shortcuts. In a browser the page does. */
export function useCommandShortcuts(offers: Offers): void {
  useEffect(() => (isDesktop ? followMenu : followKeys)(commandsOffered(offers)), [offers])
}

function followMenu(commandIds: CommandId[]): () => void {
  return onEvent((event) => {
    const id = commandIds.find((id) => event.type === 'window.command' && id === event.command)
    if (id) runCommand(id)
  })
}

function followKeys(commandIds: CommandId[]): () => void {
  function onKeyDown(event: KeyboardEvent): void {
    const id = commandIds.find((id) => isShortcut(event, commands[id].shortcut ?? ''))
    if (!id || event.defaultPrevented) return

    event.preventDefault()
    runCommand(id)
  }

  window.addEventListener('keydown', onKeyDown)
  return () => window.removeEventListener('keydown', onKeyDown)
}
