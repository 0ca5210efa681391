import { letSpawnHelperRun } from '../launcher/prepare.js'
import { runTool } from '../launcher/processes.js'

/** Makes the desktop app for this system in dist/. `args` are options of electron-builder. */
export function packageApp(args) {
  letSpawnHelperRun()
  return runTool('electron-builder', ['--publish', 'never', ...args])
}
