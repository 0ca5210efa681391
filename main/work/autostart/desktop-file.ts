import { readFile, rm, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join } from 'node:path'
import { unescape } from 'node:querystring'
import { makeFolder, replaceFile } from '../../base/durable-files.ts'
import { unlessMissing } from '../../base/failures.ts'
import type { Home } from '../../base/home/index.ts'
import { sha256 } from '../../base/ids.ts'
import { type LoginEntry, noEntry } from './login-entry.ts'

/** How a desktop's own settings switch an entry off without removing it. */
const switchedOff = /^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$/m
/** The files that the command needs, kept apart so that reading takes no parser of `Exec`. */
const neededFile = /^X-Croft-Needs-\d+=(.+)$/gm

/** A freedesktop.org autostart entry. Each home has its own. */
export function desktopFileEntry(home: Home, command: string[]): LoginEntry {
  const words = ['env', `CROFT_HOME=${home.root}`, ...command]
  // `env` would take such a program for a variable.
  if (words.some((word) => /\p{Cc}/u.test(word)) || command[0]?.includes('='))
    return noEntry('The path of Croft or of its home has a character that no entry can carry.')

  const name = `croft-${sha256(home.root).slice(0, 8)}.desktop`
  const path = join(configFolder(), 'autostart', name)

  return {
    async read() {
      const text = await unlessMissing(readFile(path, 'utf8'))
      const on = text !== undefined && !switchedOff.test(text)
      return { on, cannot: null, fault: on ? await faultOf(text) : null }
    },

    async write(on) {
      if (!on) return rm(path, { force: true })
      await makeFolder(dirname(path), 0o700)
      await replaceFile(path, entryText(words, command.filter(isAbsolute)))
    },
  }
}

function configFolder(): string {
  const given = process.env.XDG_CONFIG_HOME
  return given && isAbsolute(given) ? given : join(homedir(), '.config')
}

function entryText(words: string[], needs: string[]): string {
  return [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Croft',
    'Comment=Keeps your agents at work',
    `Exec=${words.map(quoted).join(' ')}`,
    'Terminal=false',
    ...needs.map((file, index) => `X-Croft-Needs-${index}=${encodeURI(file)}`),
    '',
  ].join('\n')
}

/** A value is unescaped once as a string and again as an argument, and "%" begins a field code. */
function quoted(word: string): string {
  const argument = word.replace(/["`$\\]/g, '\\$&')
  return `"${argument.replaceAll('\\', '\\\\').replaceAll('%', '%%')}"`
}

async function faultOf(text: string): Promise<string | null> {
  for (const [, encoded = ''] of text.matchAll(neededFile)) {
    const file = unescape(encoded)
    if (!(await unlessMissing(stat(file))))
      return `It would run ${file}, which has gone. Switch it off and on again.`
  }
  return null
}
