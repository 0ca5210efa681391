import { BrowserWindow, type Rectangle, screen } from 'electron'
import type { Log } from '../../base/log.ts'
import type { CroftEvent } from '../../contract/index.ts'
import { channels, pageOrigin } from './ipc-bridge.ts'
import { openOutside } from './session.ts'
import { panelBounds } from './window-place.ts'
import { type AppWindow, pageOptions } from './window.ts'

/** The small window by the tray. It is made when first wanted, and calls as the main window does. */
export interface Panel {
  /** `icon` is empty where the system does not tell where the tray icon is. */
  show: (icon: Rectangle) => void
  toggle: (icon: Rectangle) => void
  send: (event: CroftEvent) => void
  /** One page serves one person, so it goes when they do. */
  discard: () => void
}

/** A click on the icon first takes the focus, which hides the panel. It must not open it again. */
const sameClickMs = 300

export function createPanel(window: AppWindow, log: Log): Panel {
  let frame: BrowserWindow | undefined
  let hiddenAt = 0

  function open(): BrowserWindow {
    const opened = new BrowserWindow({
      ...pageOptions(),
      title: 'Croft panel',
      frame: false,
      resizable: false,
      minimizable: false,
      maximizable: false,
      fullscreenable: false,
      skipTaskbar: true,
      alwaysOnTop: true,
    })
    opened.removeMenu()
    opened.setVisibleOnAllWorkspaces(true, { skipTransformProcessType: true })

    opened.on('blur', () => {
      hiddenAt = Date.now()
      if (!opened.isDestroyed()) opened.hide()
    })
    opened.on('closed', () => {
      if (frame === opened) frame = undefined
    })
    // The page asks for the main window as it would in a browser.
    opened.webContents.setWindowOpenHandler(({ url }) => {
      opened.hide()
      if (url === `${pageOrigin}/`) window.show()
      else openOutside(url)
      return { action: 'deny' }
    })
    opened.loadURL(`${pageOrigin}/?panel`).catch((error: unknown) => {
      if (frame === opened) log.failure('loading the panel', error)
    })
    return opened
  }

  function discard(): void {
    frame?.destroy()
    frame = undefined
  }

  function show(icon: Rectangle): void {
    if (frame?.webContents.isCrashed()) discard()
    frame ??= open()

    const near =
      icon.width > 0
        ? { x: icon.x + Math.round(icon.width / 2), y: icon.y + Math.round(icon.height / 2) }
        : screen.getCursorScreenPoint()
    frame.setBounds(panelBounds(near, screen.getDisplayNearestPoint(near).workArea))
    frame.show()
  }

  return {
    show,
    discard,
    toggle(icon) {
      if (frame?.isVisible()) frame.hide()
      else if (Date.now() - hiddenAt > sameClickMs) show(icon)
    },
    send(event) {
      if (event.type !== 'window.command') frame?.webContents.send(channels.event, event)
    },
  }
}
