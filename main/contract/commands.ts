import type { Agent } from './agents.ts'
import { isAdult } from './home.ts'
import type { Me } from './people.ts'

/** What some commands need before they are offered to whoever is at the window. */
export interface Offers {
  /** There is someone else in the household. */
  company: boolean
  passcode: boolean
  terminal: boolean
  /** Claims are switched on. */
  claims: boolean
  work: boolean
  adult: boolean
}

interface Command {
  title: string
  menu: 'File' | 'Go' | 'View' | 'Help'
  /** "Mod" is Cmd on macOS and Ctrl elsewhere. */
  shortcut?: string
  needs?: keyof Offers
}

const table = {
  'conversation.new': { title: 'New conversation', menu: 'File', shortcut: 'Mod+N' },
  'agent.new': { title: 'New agent', menu: 'File' },
  'note.new': { title: 'New note', menu: 'File' },
  'workflow.new': { title: 'New workflow', menu: 'File', needs: 'work' },
  'import.open': { title: 'Import from ChatGPT, Claude or Markdown', menu: 'File', needs: 'adult' },
  'folder.open': {
    title: 'Open a folder in the terminal',
    menu: 'File',
    shortcut: 'Mod+O',
    needs: 'terminal',
  },
  'terminal.new': { title: 'New terminal tab', menu: 'File', needs: 'terminal' },
  'person.switch': { title: 'Switch person', menu: 'File', needs: 'company' },
  'person.lock': { title: 'Lock', menu: 'File', shortcut: 'Mod+Shift+L', needs: 'passcode' },
  'go.settings': { title: 'Settings', menu: 'File', shortcut: 'Mod+,' },
  'go.palette': { title: 'Search and commands', menu: 'Go', shortcut: 'Mod+K' },
  'go.today': { title: 'Today', menu: 'Go' },
  'go.schedules': { title: 'Reminders and schedules', menu: 'Go' },
  'go.todos': { title: 'To-do lists', menu: 'Go' },
  'go.conversation': { title: 'Conversation', menu: 'Go', shortcut: 'Mod+1' },
  'go.inbox': { title: 'Inbox', menu: 'Go', shortcut: 'Mod+2' },
  'go.memory': { title: 'Memory', menu: 'Go', shortcut: 'Mod+3' },
  'go.decisions': { title: 'Decisions: facts, rejected ideas and rules', menu: 'Go' },
  'go.councils': { title: 'Councils: ask several agents or models', menu: 'Go', needs: 'adult' },
  'go.sensorium': { title: 'Sensorium: what agents sense of this computer', menu: 'Go' },
  'go.usage': { title: 'Usage and daily caps', menu: 'Go', shortcut: 'Mod+4' },
  'go.work': {
    title: 'Work: workflows, runs and projects',
    menu: 'Go',
    shortcut: 'Mod+5',
    needs: 'work',
  },
  'view.sidebar': { title: 'Show or hide the sidebar', menu: 'View', shortcut: 'Mod+B' },
  // macOS keeps Cmd+` for itself.
  'view.terminal': {
    title: 'Show or hide the terminal',
    menu: 'View',
    shortcut: 'Ctrl+`',
    needs: 'terminal',
  },
  'view.claims': {
    title: 'Show or hide the claims',
    menu: 'View',
    shortcut: 'Mod+Shift+B',
    needs: 'claims',
  },
  'view.theme': { title: 'Switch between light and dark', menu: 'View' },
  'help.shortcuts': { title: 'Keyboard shortcuts', menu: 'Help', shortcut: 'Mod+/' },
} satisfies Record<string, Command>

export type CommandId = keyof typeof table

/** The one table behind the palette, the native menu and the shortcut list. */
export const commands: Record<CommandId, Command> = table

export function isOffered({ needs }: Pick<Command, 'needs'>, offers: Offers): boolean {
  return needs === undefined || offers[needs]
}

/** A child's or a guest's workflows run only where their rules leave an agent of theirs with Bash. */
export function isOfferedWork({ role }: Me, agents: Agent[]): boolean {
  return isAdult(role) || agents.some(({ tools }) => tools.Bash)
}
