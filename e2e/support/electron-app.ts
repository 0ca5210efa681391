import { once } from 'node:events'
import { _electron } from '@playwright/test'
import { electronFlags, findElectron, hasDisplay } from '../../scripts/launcher/electron.js'
import { type Croft, projectRoot } from './croft-process.ts'

export const electronBinary: string | undefined = hasDisplay() ? findElectron() : undefined
export const electronArguments = [projectRoot, ...electronFlags()]

export function warnIfNoElectron(what: string): void {
  if (electronBinary) return
  process.stderr.write(
    `SKIPPED: ${what}. They need a display, and Electron from CROFT_ELECTRON or from npm start.\n`,
  )
}

export async function openDesktop(croft: Croft, ...more: string[]) {
  const app = await _electron.launch({
    executablePath: electronBinary,
    args: [...electronArguments, ...more],
    env: JSON.parse(JSON.stringify({ ...croft.env, ELECTRON_RUN_AS_NODE: undefined })),
  })
  const child = app.process()
  const exited = once(child, 'exit')
  const page = await app.firstWindow()
  await page.waitForURL('croft://app/**')

  return {
    app,
    page,
    async quit() {
      // Node does not end while a debugger is attached, so this one is sent away first.
      await app.evaluate(({ app }) => {
        setTimeout(() => {
          process._debugEnd()
          app.quit()
        })
      })
      const [status] = await exited
      if (status !== 0) throw new Error(`Electron ended with status ${status}.`)
    },
    async kill() {
      const isRunning = child.exitCode === null && child.signalCode === null
      // Playwright starts it in a process group of its own, with its helpers.
      if (isRunning)
        process.kill(process.platform === 'win32' ? child.pid! : -child.pid!, 'SIGKILL')
      await exited
    },
  }
}
