import { createHmac } from 'node:crypto'
import { type Caller, notSignedIn, type Visitor } from '../../base/caller.ts'
import { sha256 } from '../../base/ids.ts'
import { CroftError, signsIn, sourceTokenPrefix } from '../../contract/index.ts'
import type { Runtime } from '../runtime/index.ts'

export const agentHeader = 'Croft-Agent'

/**
 * Without a token, the caller is a process that can open the home itself. It acts as the owner for
 * as long as they have no passcode. Over the port it shows the key in the home's address file.
 */
export interface Credentials {
  token?: string
  /** Narrows the caller's rights to this agent's. */
  agent?: string
  /** Without a token, it is nobody yet: Croft's own window, before someone has signed in. */
  atWindow?: boolean
}

export function callerOf(runtime: Runtime, { token, agent, atWindow }: Credentials): Caller {
  if (token === undefined && atWindow) throw notSignedIn()

  const caller = token === undefined ? runtime.unaskedOwner() : runtime.identify(token)
  if (!caller) throw ownerHasPasscode()
  return agent === undefined ? caller : runtime.narrow(caller, agent)
}

/** Signing in needs no token, so one that has ended is no obstacle to it. */
export function visitorOf(runtime: Runtime, credentials: Credentials, method: string): Visitor {
  if (credentials.token === undefined && credentials.atWindow) return { atWindow: true }
  if (credentials.token?.startsWith(sourceTokenPrefix))
    return runtime.identifySource(credentials.token, method)
  try {
    return callerOf(runtime, credentials)
  } catch (error) {
    const isUnknown = error instanceof CroftError && error.code === 'unauthorized'
    if (isUnknown && signsIn(method)) return { atWindow: false }
    throw error
  }
}

function ownerHasPasscode(): CroftError {
  return new CroftError('unauthorized', 'The owner has a passcode, and nobody is signed in.', {
    remedy: 'Run this in a terminal, or set CROFT_TOKEN to a token from croft people sign-in NAME.',
  })
}

/** What a window shows in place of a token while nobody is signed in. It ends with the home's key. */
export function windowKeyOf(homeKey: string): string {
  return sha256(`window ${homeKey}`)
}

/** Loopback identifies nobody, so a request must bring a token. */
export function credentialsOf(
  headers: Headers,
): Required<Pick<Credentials, 'token'>> & Credentials {
  const token = /^Bearer +(\S+)$/i.exec(headers.get('Authorization') ?? '')?.[1]
  if (token === undefined) {
    throw new CroftError('unauthorized', 'The request has no token.', {
      remedy:
        'Send "Authorization: Bearer" with the token from croft serve --json, or from people.signIn.',
    })
  }

  const agent = headers.get(agentHeader)
  try {
    return agent === null ? { token } : { token, agent: decodeURIComponent(agent) }
  } catch (cause) {
    const message = `The ${agentHeader} header must be a percent-encoded name.`
    throw new CroftError('invalid_input', message, { cause })
  }
}

/** Like `credentialsOf`, on the port, where the home's key and the window's may stand for a token. */
export function credentialsAtPort(headers: Headers, homeKey: string): Credentials {
  const { token, agent } = credentialsOf(headers)
  if (sha256(token) === sha256(homeKey)) return { agent }
  if (sha256(token) === sha256(windowKeyOf(homeKey))) return { atWindow: true }
  return { token, agent }
}

/** Shows that a server knows a token, without giving the token away. */
export function proofOfToken(token: string, challenge: string): string {
  return createHmac('sha256', token).update(challenge).digest('hex')
}
