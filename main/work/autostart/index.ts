import { fileURLToPath } from 'node:url'
import type { Handlers } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Home } from '../../base/home/index.ts'
import { createQueue } from '../../base/queue.ts'
import { CroftError } from '../../contract/index.ts'
import { desktopFileEntry } from './desktop-file.ts'
import {
  argumentsOf,
  type DesktopApp,
  hiddenFlag,
  type LoginEntry,
  noEntry,
} from './login-entry.ts'
import { macEntry, windowsEntry } from './login-items.ts'

export { type DesktopApp, hiddenFlag, homeFlag } from './login-entry.ts'

// This module runs from out/main, or as it is from main/work/autostart.
const toProject = import.meta.url.endsWith('.ts') ? '../../..' : '../..'
const launcher = fileURLToPath(new URL(`${toProject}/scripts/run.js`, import.meta.url))

export function createAutostart(
  { home, events }: Pick<Foundation, 'home' | 'events'>,
  app: DesktopApp | undefined,
  platform = process.platform,
): Handlers<`autostart.${string}`> {
  const writes = createQueue()

  return {
    'autostart.read': () => entryFor(platform, home, app).read(),

    'autostart.set': ({ on }, { person }) =>
      writes.run(async () => {
        const entry = entryFor(platform, home, app)
        const { cannot } = await entry.read()
        if (on && cannot !== null) throw new CroftError('unsupported', cannot)

        await entry.write(on)
        events.announce(person.id, { type: 'home.changed' })
        return entry.read()
      }),
  }
}

function entryFor(platform: NodeJS.Platform, home: Home, app: DesktopApp | undefined): LoginEntry {
  if (platform === 'linux') return desktopFileEntry(home, commandFor(app))
  if (platform !== 'darwin' && platform !== 'win32')
    return noEntry('Croft knows no way to start at login on this system.')
  if (!app)
    return noEntry(
      'On this system only the desktop app can see or change it, and only while it holds the home.',
    )
  return platform === 'darwin' ? macEntry(home, app) : windowsEntry(home, app)
}

/** Without the desktop app at hand, the launcher finds it, or else serves. */
function commandFor(app: DesktopApp | undefined): string[] {
  if (!app) return [process.execPath, launcher, 'start', hiddenFlag]
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  return [process.execPath, ...argumentsOf(app), ...flags]
}
