import {
  clipboard,
  type ContextMenuParams,
  Menu,
  type MenuItemConstructorOptions as Item,
} from 'electron'
import { commands, isOffered, type Offers } from '../../contract/index.ts'
import type { AppWindow } from './window.ts'

const isMac = process.platform === 'darwin'
const separator: Item = { type: 'separator' }

export function showMenus(window: AppWindow, showPanel: () => void): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuBar(window, showPanel)))
  offerCommands({
    company: false,
    passcode: false,
    terminal: false,
    claims: false,
    work: false,
    adult: false,
  })

  window.frame.webContents.on('context-menu', (_event, target) => {
    const items = contextMenu(window, target)
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window: window.frame })
  })
}

export function offerCommands(offers: Offers): void {
  for (const [id, command] of Object.entries(commands)) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id)
    if (item) item.visible = isOffered(command, offers)
  }
}

function menuBar(window: AppWindow, showPanel: () => void): Item[] {
  const itemsOf = (name: string): Item[] =>
    Object.entries(commands)
      .filter(([, { menu }]) => menu === name)
      .map(([command, { title, shortcut }]) => ({
        id: command,
        label: title,
        accelerator: shortcut?.replace('Mod', 'CommandOrControl'),
        click() {
          window.show()
          window.send({ type: 'window.command', command })
        },
      }))

  const leaving: Item[] = isMac ? [{ role: 'close' }] : [{ role: 'close' }, { role: 'quit' }]
  const panel: Item = { id: 'panel', label: 'Show the panel', click: showPanel }
  const zooming: Item[] = [{ role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'resetZoom' }]
  const viewing: Item[] = [{ role: 'togglefullscreen' }, { role: 'reload' }]
  return [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    { label: '&File', submenu: [...itemsOf('File'), separator, ...leaving] },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [...itemsOf('View'), panel, separator, ...zooming, separator, ...viewing],
    },
    { label: '&Go', submenu: itemsOf('Go') },
    { role: 'windowMenu' },
    { role: 'help', submenu: itemsOf('Help') },
  ]
}

function contextMenu({ frame }: AppWindow, target: ContextMenuParams): Item[] {
  const { dictionarySuggestions, linkURL, isEditable, selectionText, editFlags } = target
  const items = dictionarySuggestions.map((word): Item => ({
    label: word,
    click: () => frame.webContents.replaceMisspelling(word),
  }))

  if (linkURL) items.push({ label: 'Copy link', click: () => void clipboard.writeText(linkURL) })
  if (isEditable) items.push({ role: 'cut', enabled: editFlags.canCut })
  if (isEditable || selectionText) items.push({ role: 'copy', enabled: editFlags.canCopy })
  if (isEditable) items.push({ role: 'paste', enabled: editFlags.canPaste }, { role: 'selectAll' })
  return items
}
