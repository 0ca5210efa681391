import { app, Menu, nativeImage, Tray } from 'electron'
import type { Panel } from './panel.ts'
import { type AppWindow, iconPath } from './window.ts'

/** Returns the function that shows the panel by the icon. */
export function showTray(window: AppWindow, panel: Panel): () => void {
  const isMac = process.platform === 'darwin'
  const tray = new Tray(nativeImage.createFromPath(iconPath).resize({ width: isMac ? 18 : 32 }))
  const showPanel = () => panel.show(tray.getBounds())
  const menu = Menu.buildFromTemplate([
    // Many Linux desktops deliver no click, and only ever show this menu.
    { label: 'Show the panel', click: showPanel },
    { label: 'Open Croft', click: window.show },
    { type: 'separator' },
    { label: 'Quit', click: () => app.quit() },
  ])

  tray.setToolTip('Croft')
  tray.on('click', () => panel.toggle(tray.getBounds()))
  // On macOS a menu that is attached would take the left click too.
  if (isMac) tray.on('right-click', () => tray.popUpContextMenu(menu))
  else tray.setContextMenu(menu)
  // This also holds on to the tray, whose icon would vanish with the next garbage collection.
  app.on('will-quit', () => tray.destroy())
  return showPanel
}
