interface Command {
  title: string
  menu: 'File' | 'Go' | 'View' | 'Help'
  /** "Mod" is Cmd on macOS and Ctrl elsewhere. */
  shortcut?: string
}

const table = {
  'conversation.new': { title: 'New conversation', menu: 'File', shortcut: 'Mod+N' },
  'agent.new': { title: 'New agent', menu: 'File' },
  'note.new': { title: 'New note', menu: 'File' },
  'folder.open': { title: 'Open a folder in the terminal', menu: 'File', shortcut: 'Mod+O' },
  'terminal.new': { title: 'New terminal tab', menu: 'File' },
  'go.settings': { title: 'Settings', menu: 'File', shortcut: 'Mod+,' },
  'go.palette': { title: 'Search and commands', menu: 'Go', shortcut: 'Mod+K' },
  'go.conversation': { title: 'Conversation', menu: 'Go', shortcut: 'Mod+1' },
  'go.inbox': { title: 'Inbox', menu: 'Go', shortcut: 'Mod+2' },
  'go.memory': { title: 'Memory', menu: 'Go', shortcut: 'Mod+3' },
  'go.usage': { title: 'Usage and daily caps', menu: 'Go', shortcut: 'Mod+4' },
  'view.sidebar': { title: 'Show or hide the sidebar', menu: 'View', shortcut: 'Mod+B' },
  // macOS keeps Cmd+` for itself.
  'view.terminal': { title: 'Show or hide the terminal', menu: 'View', shortcut: 'Ctrl+`' },
  'view.theme': { title: 'Switch between light and dark', menu: 'View' },
  'help.shortcuts': { title: 'Keyboard shortcuts', menu: 'Help', shortcut: 'Mod+/' },
} satisfies Record<string, Command>

export type CommandId = keyof typeof table

/** The one table behind the palette, the native menu and the shortcut list. */
export const commands: Record<CommandId, Command> = table
