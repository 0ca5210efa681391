import { readFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { messageOf } from '../../base/failures.ts'
import { CroftError, type Envelope } from '../../contract/index.ts'
import type { Credentials } from '../server/index.ts'
import { request } from './http.ts'
import { envelopeOf, headersFor, responseTo } from './remote-owner.ts'

interface InsideConnection {
  call: (method: string, input: unknown, credentials?: Credentials) => Promise<Envelope>
  settle(): Promise<never>
  follow(): Promise<never>
  hold(): Promise<void>
  closeWhenIdle(): Promise<void>
  close(): Promise<void>
}

/** The way to Croft for a process that was started for an agent. It never opens a home. */
export function connectFromInside(socket: string): InsideConnection {
  const closed = new AbortController()
  const close = () => {
    closed.abort()
    return Promise.resolve()
  }
  const refuse = () =>
    Promise.reject(new CroftError('forbidden', 'That command is for people, not agents.'))

  async function send(method: string, input: unknown = {}, agent?: string): Promise<Envelope> {
    const call = request({
      socketPath: resolve(socket),
      path: `/api/${encodeURIComponent(method)}`,
      method: 'POST',
      // Not the global agent, which may be set to use the proxy.
      agent: false,
      headers: headersFor(await readFile(join(dirname(socket), 'token'), 'utf8'), agent),
      signal: closed.signal,
    })
    return envelopeOf(await responseTo(call.end(JSON.stringify(input))))
  }

  return {
    call: (method, input, credentials) => send(method, input, credentials?.agent).catch(unanswered),
    settle: refuse,
    follow: refuse,
    hold: () => Promise.resolve(),
    closeWhenIdle: close,
    close,
  }
}

function unanswered(cause: unknown): Envelope {
  const message = `The Croft that started this process does not answer (${messageOf(cause)}).`
  const remedy = 'If it has ended, start this program again.'
  return { ok: false, error: new CroftError('runtime_unavailable', message, { remedy }).toJSON() }
}
