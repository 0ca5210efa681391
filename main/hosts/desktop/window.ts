import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import {
  app,
  BrowserWindow,
  type BrowserWindowConstructorOptions,
  dialog,
  nativeTheme,
  screen,
} from 'electron'
import type { Log } from '../../base/log.ts'
import type { CroftEvent } from '../../contract/index.ts'
import { channels, pageOrigin } from './ipc-bridge.ts'
import { recallPlace, rememberPlace } from './window-place.ts'

const besideBuild = (path: string) => fileURLToPath(new URL(path, import.meta.url))
export const iconPath = besideBuild('../../resources/icon.png')

export interface AppWindow {
  frame: BrowserWindow
  load: () => Promise<void>
  show: () => void
  send: (event: CroftEvent) => void
}

/** What every window that shows the page has in common. */
export function pageOptions(): BrowserWindowConstructorOptions {
  return {
    show: false,
    title: 'Croft',
    icon: iconPath,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1b1e1b' : '#fbf9f4',
    webPreferences: {
      preload: besideBuild('../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: process.platform === 'darwin',
    },
  }
}

export async function openWindow(log: Log): Promise<AppWindow> {
  const placeFile = join(app.getPath('userData'), 'place.json')
  const place = await recallPlace(
    placeFile,
    screen.getAllDisplays().map(({ bounds }) => bounds),
  )

  const frame = new BrowserWindow({
    ...(place?.bounds ?? { width: 1280, height: 800 }),
    minWidth: 720,
    minHeight: 480,
    ...pageOptions(),
  })
  // Maximizing shows a window, so it waits until this one is wanted.
  let isMaximizeDue = place?.isMaximized === true

  frame.on('close', () => {
    try {
      rememberPlace(placeFile, {
        bounds: frame.getNormalBounds(),
        isMaximized: isMaximizeDue || frame.isMaximized(),
      })
    } catch (error) {
      log.failure("saving the window's place", error)
    }
  })
  hideOnClose(frame)

  function show(): void {
    if (frame.isDestroyed()) return
    if (frame.webContents.isCrashed()) frame.reload()
    if (frame.isMinimized()) frame.restore()
    if (isMaximizeDue) frame.maximize()
    isMaximizeDue = false
    frame.show()
  }

  return {
    frame,
    show,
    load: () => frame.loadURL(`${pageOrigin}/`),
    send(event) {
      if (!frame.isDestroyed()) frame.webContents.send(channels.event, event)
    },
  }
}

/** The agents work on, and the page keeps its drafts. Only quitting really closes the window. */
function hideOnClose(frame: BrowserWindow): void {
  let isQuitting = false
  app.on('before-quit', () => (isQuitting = true))

  frame.on('close', (event) => {
    if (isQuitting) return
    event.preventDefault()
    // macOS would leave an empty black screen behind.
    if (frame.isFullScreen())
      frame.once('leave-full-screen', () => frame.hide()).setFullScreen(false)
    else frame.hide()
  })

  // Electron asks nothing by itself when a page with unsaved text objects: it just does not quit.
  frame.webContents.on('will-prevent-unload', (event) => {
    frame.show()
    const question = {
      message: 'Some changes are not saved.',
      buttons: ['Go back', 'Discard them'],
    }
    if (dialog.showMessageBoxSync(frame, question) === 1) event.preventDefault()
    else isQuitting = false
  })
}
