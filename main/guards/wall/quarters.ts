import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { mkdir, open, rm, writeFile } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { systemCode } from '../../base/failures.ts'
import type { Agent } from '../../contract/index.ts'
import { entryAt } from './places.ts'

/** A login shell's /etc/profile may set a PATH of its own, which has no `croft` and no toolchains. */
const profile = `[ -n "$CROFT_PATH" ] && export PATH="$CROFT_PATH"
[ -n "$BASH_VERSION" ] && [ -f ~/.bashrc ] && . ~/.bashrc
true
`

type Named = Pick<Agent, 'name' | 'vault'>

/** What Croft keeps for the processes of one agent. */
export interface Quarters {
  /** The agent's /tmp. */
  tmp: string
  /** Holds the socket to Croft, its token, and `bin/croft`. */
  hatch: string
}

export function quartersAt(folder: string): Quarters {
  return { tmp: join(folder, 'tmp'), hatch: join(folder, 'hatch') }
}

/** Before every command, as a person may delete these to clear them. */
export async function furnish({ tmp }: Quarters, agentHome: string, agent: Named): Promise<void> {
  if (!existsSync(tmp)) await mkdir(tmp, { recursive: true, mode: 0o700 })
  if (entryAt(agentHome)) return

  await mkdir(agentHome, { recursive: true, mode: 0o700 })
  await putUnlessThere(join(agentHome, '.profile'), profile)
  await putUnlessThere(join(agentHome, '.gitconfig'), gitSettingsOf(agent))
}

/** The person's own are hidden, and git makes no commit without a name. */
function gitSettingsOf({ name, vault }: Named): string {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`
  return `[user]\n\tname = ${quoted(name)}\n\temail = ${quoted(`${vault}@agent.croft.invalid`)}\n`
}

async function putUnlessThere(path: string, text: string): Promise<void> {
  try {
    // Exclusive, so that no link is followed if a command is at work there by now.
    await writeFile(path, text, { flag: 'wx' })
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error
  }
}

interface HatchParts {
  token: string
  /** The text of `croft`. */
  script: string
  onConnection: (socket: Socket) => void
}

/** Resolves with the way to close it again. */
export async function openHatch(hatch: string, parts: HatchParts): Promise<() => Promise<void>> {
  await rm(hatch, { recursive: true, force: true })
  await mkdir(join(hatch, 'bin'), { recursive: true, mode: 0o700 })
  await writeFile(join(hatch, 'bin/croft'), parts.script, { mode: 0o700 })
  await writeFile(join(hatch, 'token'), parts.token, { mode: 0o600 })

  // Nothing could use it there: `croft` is a shell script.
  if (process.platform === 'win32') return () => rm(hatch, { recursive: true, force: true })

  // A socket's path may have 108 bytes at most. By its descriptor, any folder has a short name.
  const folder = await open(hatch)
  const shortName = process.platform === 'linux' ? `/proc/self/fd/${folder.fd}` : hatch
  const server = createServer({ pauseOnConnect: true }, parts.onConnection).unref()
  server.maxConnections = 256
  // A failure to accept, as when descriptors run out, shows in the program that tried to connect.
  server.on('error', () => undefined)
  try {
    await once(server.listen(join(shortName, 'socket')), 'listening')
  } catch (error) {
    await folder.close()
    throw error
  }

  return async () => {
    server.close()
    await folder.close()
    await rm(hatch, { recursive: true, force: true })
  }
}
