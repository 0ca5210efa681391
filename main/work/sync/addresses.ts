import { isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expandTilde } from '../../base/home/index.ts'
import { CroftError } from '../../contract/index.ts'
import type { Remote } from '../../records/vault/index.ts'

export interface Address extends Pick<Remote, 'kind' | 'url'> {
  /** What was pasted into the address itself. */
  username?: string
  token?: string
}

const host = String.raw`(?:\w[\w.-]*@)?(?:[a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])`
const path = String.raw`[\w~/.][\w~/.+@-]*`
/** Narrow on purpose: no part can pass for an option or name one of git's helpers. */
const sshForm = new RegExp(`^(?:ssh://${host}(?::\\d+)?/${path}|${host}:(?!//)${path})$`, 'i')

export function parseAddress(given: string): Address {
  const text = given.trim()
  if (/\p{Cc}/u.test(text)) throw badAddress('it holds a control character')

  try {
    if (/^https?:\/\//i.test(text)) return webAddress(new URL(text))
    const folder = text.startsWith('file://') ? fileURLToPath(text) : expandTilde(text)
    if (isAbsolute(folder)) return { kind: 'folder', url: folder }
  } catch (error) {
    // The error would quote the address, and with it any password.
    throw error instanceof CroftError ? error : badAddress('it is malformed')
  }

  if (sshForm.test(text)) return { kind: 'ssh', url: text }
  throw badAddress('it is no http(s) address, ssh address or full path of a folder')
}

function webAddress({ origin, pathname, search, hash, username, password }: URL): Address {
  if (search || hash) throw badAddress('it has a part after "?" or "#"')
  const [name, token] = password ? [username, password] : ['', username]
  return {
    kind: 'http',
    url: origin + pathname.replace(/\/+$/, ''),
    username: decodeURIComponent(name) || undefined,
    token: decodeURIComponent(token) || undefined,
  }
}

function badAddress(fault: string): CroftError {
  return new CroftError('invalid_input', `That cannot be a remote: ${fault}.`, {
    remedy: 'It looks like https://host/me/notes.git, git@host:notes.git or /media/stick/notes.',
  })
}
