import type { Autostart } from '../../contract/index.ts'

/** The system's own record is the only one, so a backup never carries it to another computer. */
export interface LoginEntry {
  read(): Promise<Autostart>
  write(on: boolean): Promise<void> | void
}

interface LoginCommand {
  path?: string
  args?: string[]
}

/** As much of Electron's `app` as is used, where the desktop app holds the home. */
export interface DesktopApp {
  isPackaged: boolean
  getAppPath(): string
  getLoginItemSettings(command?: LoginCommand): {
    openAtLogin: boolean
    status?: string
    executableWillLaunchAtLogin?: boolean
  }
  setLoginItemSettings(settings: LoginCommand & { openAtLogin: boolean }): void
}

export const hiddenFlag = '--hidden'
/** Stands for CROFT_HOME where a login entry can carry no variable. */
export const homeFlag = '--home='

export function noEntry(cannot: string): LoginEntry {
  return {
    read: () => Promise.resolve({ on: false, cannot, fault: null }),
    write: () => Promise.resolve(),
  }
}

export function argumentsOf(app: DesktopApp): string[] {
  return [...(app.isPackaged ? [] : [app.getAppPath()]), hiddenFlag]
}
