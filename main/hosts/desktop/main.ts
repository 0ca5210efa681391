import { accessSync, constants, mkdirSync } from 'node:fs'
import { Socket } from 'node:net'
import { join } from 'node:path'
import { app, dialog, ipcMain, powerMonitor } from 'electron'
import { systemClock } from '../../base/clock.ts'
import { toCroftError } from '../../base/failures.ts'
import { findHome, type Home, homeAt } from '../../base/home/index.ts'
import { createLog } from '../../base/log.ts'
import { describeFailure } from '../../contract/index.ts'
import { hiddenFlag, homeFlag } from '../../work/autostart/index.ts'
import { connect, type Connection } from '../connection/index.ts'
import { usualPort } from '../server/index.ts'
import { senseDesk } from './desk.ts'
import { answerCalls, channels } from './ipc-bridge.ts'
import { offerCommands, showMenus } from './menus.ts'
import { showNotifications } from './notifications.ts'
import { createPanel } from './panel.ts'
import { createPersonAtWindow, lockWhenLeft } from './person-at-window.ts'
import { confineSession, registerPageScheme } from './session.ts'
import { showTray } from './tray.ts'
import { openWindow } from './window.ts'

const waitForCommandMs = 5000

async function start(home: Home): Promise<void> {
  keepChromiumDataIn(join(home.root, 'window'))
  if (!app.requestSingleInstanceLock()) {
    app.quit()
    return
  }
  registerPageScheme()

  const connection = connect({
    home,
    stay: 'lasting',
    create: true,
    ports: [usualPort, 0],
    desktopApp: app,
  })
  closeOnQuit(connection)
  await Promise.all([connection.settle(waitForCommandMs), app.whenReady()])

  confineSession()
  const log = createLog(home.log, systemClock)
  const window = await openWindow(log)
  const panel = createPanel(window, log)
  showMenus(window, showTray(window, panel))
  app.on('activate', window.show).on('second-instance', (_event, given) => {
    if (!given.includes(hiddenFlag)) window.show()
  })

  const person = createPersonAtWindow({
    connection,
    onOffers: offerCommands,
    send(event) {
      window.send(event)
      panel.send(event)
      notifier.hear(event)
    },
    onChange(isSignedIn) {
      panel.discard()
      notifier.setSignedIn(isSignedIn)
    },
  })
  const notifier = showNotifications(window, person.call, log)
  ipcMain.handle(channels.call, answerCalls(person.call))
  lockWhenLeft(powerMonitor, window.frame, person.lock)
  senseDesk(powerMonitor, person.call)
  await window.load()
  if (!startsHidden()) window.show()
}

/** macOS gives a login item no arguments. */
function startsHidden(): boolean {
  if (process.argv.includes(hiddenFlag)) return true
  return process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin
}

function chosenHome(): Home {
  const given = process.argv.find((argument) => argument.startsWith(homeFlag))
  return given === undefined ? findHome() : homeAt(given.slice(homeFlag.length))
}

/** Chromium's one-instance lock lives in this folder, so there is one instance for each home. */
function keepChromiumDataIn(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  // Chromium takes a folder that it cannot write to for another instance, and ends without a word.
  accessSync(folder, constants.W_OK)
  app.setPath('userData', folder)
  app.setPath('sessionData', folder)
}

function closeOnQuit(connection: Connection): void {
  // Electron's own handler kills at a second signal, and Ctrl-C comes twice through the launcher.
  void app.whenReady().then(() => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.quit())
  })

  app.on('will-quit', (event) => {
    event.preventDefault()
    connection.close().then(() => app.exit(0), fail('Croft could not close cleanly'))
  })
}

/** `npm start` hands over a pipe, which closes if it is killed. See scripts/launcher/processes.js. */
function endWithLauncher(): void {
  const descriptor = process.env.CROFT_LIFELINE
  if (descriptor === undefined) return
  delete process.env.CROFT_LIFELINE

  const end = () => app.exit(1)
  new Socket({ fd: Number(descriptor), writable: false }).on('close', end).on('error', end).resume()
}

function fail(title: string): (error: unknown) => Promise<void> {
  return async (error) => {
    const failure = describeFailure(toCroftError(error))
    process.stderr.write(`croft: ${failure}\n`)
    // Before this, Linux would only print the box's text.
    await app.whenReady()
    dialog.showErrorBox(title, failure)
    app.exit(1)
  }
}

endWithLauncher()
start(chosenHome()).catch(fail('Croft cannot open its home'))
