import { BrowserWindow, Notification, powerMonitor } from 'electron'
import type { Log } from '../../base/log.ts'
import type { Transport } from '../../contract/index.ts'
import { createNotifier, type Notifier } from './notifier.ts'
import type { AppWindow } from './window.ts'

const lookEveryMs = 10_000
const mostKept = 20

/** Shows the notifier's words through the system, and takes them down at a lock or a switch. */
export function showNotifications(window: AppWindow, call: Transport['call'], log: Log): Notifier {
  /** Holding them also keeps their clicks from being lost to garbage collection. */
  const shown: Notification[] = []
  let wasToldLocked = false

  function takeDown(kept = 0): void {
    while (shown.length > kept) shown.shift()?.close()
  }

  const notifier = createNotifier({
    call,
    isInFront: () => BrowserWindow.getFocusedWindow()?.isVisible() === true,
    isScreenLocked: () => wasToldLocked || powerMonitor.getSystemIdleState(1) === 'locked',
    onFailure: (error) => log.failure('looking for something to notify of', error),
    show({ title, body, command }) {
      const notification = new Notification({ title, body: asText(body) }).on('click', () => {
        window.show()
        if (command) window.send({ type: 'window.command', command })
      })
      shown.push(notification)
      takeDown(mostKept)
      notification.show()
    },
  })

  powerMonitor.on('unlock-screen', () => (wasToldLocked = false))
  powerMonitor.on('lock-screen', () => {
    wasToldLocked = true
    takeDown()
  })
  setInterval(() => void notifier.lookIfLocked(), lookEveryMs).unref()

  return {
    ...notifier,
    setSignedIn(isSignedIn) {
      takeDown()
      notifier.setSignedIn(isSignedIn)
    },
  }
}

/** Linux desktops read a body as markup, with links and images, and it may come from a model. */
function asText(body: string): string {
  if (process.platform !== 'linux') return body
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}
