import { findHome, type Home } from '../../base/home/index.ts'
import { argumentsOf, type DesktopApp, homeFlag, type LoginEntry, noEntry } from './login-entry.ts'

/** macOS opens an app by itself, with no arguments and no variables. */
export function macEntry(home: Home, app: DesktopApp): LoginEntry {
  if (!app.isPackaged)
    return noEntry('macOS starts only a packaged app at login, and this Croft runs from a folder.')
  if (home.root !== findHome({}).root)
    return noEntry('macOS would start Croft on its usual home, and CROFT_HOME names another.')

  return {
    read() {
      const { openAtLogin, status } = app.getLoginItemSettings()
      const waits = status === 'requires-approval'
      const fault = waits ? 'Allow Croft in System Settings, under Login Items.' : null
      return Promise.resolve({ on: openAtLogin || waits, cannot: null, fault })
    },
    write: (on) => app.setLoginItemSettings({ openAtLogin: on }),
  }
}

export function windowsEntry(home: Home, app: DesktopApp): LoginEntry {
  // A backslash before the closing quote, as in a drive's root, would escape it.
  const quoted = (word: string) => `"${word.replace(/\\+$/, '$&$&')}"`
  const command = { args: [...argumentsOf(app), homeFlag + home.root].map(quoted) }

  return {
    read() {
      const { openAtLogin: on, executableWillLaunchAtLogin } = app.getLoginItemSettings(command)
      const isBarred = on && executableWillLaunchAtLogin === false
      const fault = isBarred ? 'It is disabled in Windows Settings, under Startup apps.' : null
      return Promise.resolve({ on, cannot: null, fault })
    },
    write: (on) => app.setLoginItemSettings({ ...command, openAtLogin: on }),
  }
}
