import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url))

export function inProject(...path) {
  return join(projectRoot, ...path)
}

/** Else it is a package that npm installed: built already, and not ours to write into. */
export const isCheckout = existsSync(inProject('electron.vite.config.ts'))

/** It does not move with CROFT_HOME. */
export function cacheFolder() {
  const usual = {
    darwin: join(homedir(), 'Library/Caches'),
    win32: process.env.LOCALAPPDATA,
  }[process.platform]
  return join(process.env.XDG_CACHE_HOME || usual || join(homedir(), '.cache'), 'croft')
}

/** Where the launcher keeps what only saves time. */
export function inNotes(name) {
  return join(isCheckout ? inProject('node_modules/.cache/croft') : cacheFolder(), name)
}

/** Stdout belongs to the command that is being launched, so the launcher never writes there. */
export function say(line) {
  process.stderr.write(`croft: ${line}\n`)
}
