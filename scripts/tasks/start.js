import { downloadElectron, electronFlags, findElectron, hasDisplay } from '../launcher/electron.js'
import { runCommandLine } from '../launcher/launch.js'
import { buildIfChanged } from '../launcher/prepare.js'
import { runTied } from '../launcher/processes.js'
import { isCheckout, projectRoot, say } from '../launcher/project.js'

/**
 * Opens the window, or else the same app in a browser. With --hidden, as at login, it opens neither.
 * The other `args` are options of `croft serve`.
 */
export async function start(args) {
  await buildIfChanged()
  const hidden = args.filter((arg) => arg === '--hidden')

  const inBrowser = (cause) => {
    say(`${cause}, so Croft runs in your browser instead.`)
    return runCommandLine(['serve', ...args.map((arg) => (arg === '--hidden' ? '--no-open' : arg))])
  }
  if (!isCheckout) return inBrowser('The npm package has no window')
  if (!hasDisplay()) return inBrowser('There is no display for a window')

  if (!findElectron()) say('Downloading Electron.')
  const electron = findElectron() ?? (await downloadElectron())
  if (!electron) return inBrowser('Electron could not be downloaded')

  // Editors built on Electron set this in their terminals, and it would start a plain Node.
  const environment = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
  const status = await runTied(electron, [projectRoot, ...electronFlags(), ...hidden], environment)
  return couldNotStart.has(status) ? inBrowser('Electron could not run here') : status
}

/** A missing system library, and the trap that Chromium raises when it is denied its sandbox. */
const couldNotStart = new Set([127, 128 + 5])
