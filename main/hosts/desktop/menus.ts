import {
  app,
  clipboard,
  type ContextMenuParams,
  Menu,
  type MenuItemConstructorOptions as Item,
  nativeImage,
  Tray,
} from 'electron'
import { commands, isOffered, type Offers } from '../../contract/index.ts'
import { type AppWindow, iconPath } from './window.ts'

const isMac = process.platform === 'darwin'
const separator: Item = { type: 'separator' }

export function showMenus(window: AppWindow): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuBar(window)))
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

  // On macOS the dock is the way back to a closed window, and out.
  if (!isMac) showTray(window)
}

export function offerCommands(offers: Offers): void {
  for (const [id, command] of Object.entries(commands)) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id)
    if (item) item.visible = isOffered(command, offers)
  }
}

function menuBar(window: AppWindow): Item[] {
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
  const zooming: Item[] = [{ role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'resetZoom' }]
  const viewing: Item[] = [{ role: 'togglefullscreen' }, { role: 'reload' }]
  return [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    { label: '&File', submenu: [...itemsOf('File'), separator, ...leaving] },
    { role: 'editMenu' },
    { label: '&View', submenu: [...itemsOf('View'), separator, ...zooming, separator, ...viewing] },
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

function showTray(window: AppWindow): void {
  const tray = new Tray(nativeImage.createFromPath(iconPath).resize({ width: 32 }))
  tray.setToolTip('Croft')
  tray.setContextMenu(
    Menu.buildFromTemplate([
      { label: 'Open Croft', click: window.show },
      { label: 'Quit', click: () => app.quit() },
    ]),
  )
  tray.on('click', window.show)
  // This also holds on to the tray, whose icon would vanish with the next garbage collection.
  app.on('will-quit', () => tray.destroy())
}
