import { setTimeout as sleep } from 'node:timers/promises'
import { invalidToken } from '../../base/caller.ts'
import { toCroftError } from '../../base/failures.ts'
import {
  createWindowSession,
  type CroftEvent,
  type Me,
  isAdult,
  isOfferedWork,
  type Offers,
  type Output,
  type Transport,
} from '../../contract/index.ts'
import type { Connection } from '../connection/index.ts'

const changesOffers = new Set<CroftEvent['type']>([
  'people.changed',
  'children.changed',
  'claims.switched',
])

/** How long the page gets to hand in its drafts and lock by itself. */
const graceMs = 2000

interface Parts {
  connection: Connection
  /** Hands an event to the page. */
  send: (event: CroftEvent) => void
  /** Told whenever the commands to offer may have changed. */
  onOffers?: (offers: Offers) => void
  /** Told of each change of the token, before any call is made with the new one. */
  onChange?: (isSignedIn: boolean) => void
  grace?: () => Promise<unknown>
}

/** The window's session. The page never holds a token, and hears only its person's events. */
export interface PersonAtWindow {
  call: Transport['call']
  /** Signs out whoever has a passcode, whether or not the page answers. */
  lock: () => Promise<void>
}

export function createPersonAtWindow(parts: Parts): PersonAtWindow {
  const { connection, send, onOffers, onChange, grace = () => sleep(graceMs) } = parts
  let current: { token: string; following: AbortController } | undefined

  const callWith = (token: string | undefined, method: string, input: unknown = {}) =>
    connection.call(method, input, { token, atWindow: true })

  const session = createWindowSession({
    send: (method, input, token) => callWith(token, method, input),
    async onToken(token) {
      current?.following.abort()
      current = token === undefined ? undefined : { token, following: new AbortController() }
      onChange?.(current !== undefined)
      if (current) await follow(current.token, current.following.signal)
      void tellOffers()
    },
  })

  async function follow(token: string, signal: AbortSignal): Promise<void> {
    function hear(event: CroftEvent): void {
      if (signal.aborted) return
      if (changesOffers.has(event.type)) void tellOffers()

      if (event.type !== 'stream.lost' || event.error.code !== 'unauthorized') send(event)
      else void session.drop(token).then((wasOurs) => wasOurs && send(event))
    }

    try {
      await connection.follow(hear, { credentials: { token }, signal })
      // What happened between two tokens' streams was announced to neither.
      hear({ type: 'stream.reset' })
    } catch (error) {
      hear({ type: 'stream.lost', error: toCroftError(error).toJSON() })
    }
  }

  async function tellOffers(): Promise<void> {
    const token = current?.token
    const [me, listed, tabs, claims, own] = await Promise.all(
      ['people.me', 'people.list', 'terminals.list', 'claims.status', 'agents.list'].map((method) =>
        callWith(token, method),
      ),
    )
    if (token !== current?.token) return

    const people = listed?.ok ? (listed.value as Output<'people.list'>).people : []
    const agents = own?.ok ? (own.value as Output<'agents.list'>).agents : []
    onOffers?.({
      company: me?.ok === true && people.length > 1,
      passcode: me?.ok === true && (me.value as Me).hasPasscode,
      terminal: tabs?.ok === true,
      claims: claims?.ok === true && (claims.value as Output<'claims.status'>).on,
      work: me?.ok === true && isOfferedWork(me.value as Me, agents),
      adult: me?.ok === true && isAdult((me.value as Me).role),
    })
  }

  return {
    call: session.call,

    async lock() {
      const token = current?.token
      if (token === undefined) return
      const me = await callWith(token, 'people.me')
      if (me.ok && !(me.value as Me).hasPasscode) return

      send({ type: 'window.command', command: 'person.lock' })
      await grace()
      if (!(await session.drop(token))) return
      send({ type: 'stream.lost', error: invalidToken().toJSON() })
      await callWith(token, 'people.signOut', { lock: true })
    },
  }
}

export interface Emitter<Name, Given extends unknown[] = []> {
  on(name: Name, listener: (...given: Given) => void): unknown
}

const screenLookMs = 2000

export function lockWhenLeft(
  power: Emitter<'lock-screen'> &
    Emitter<'suspend'> & { getSystemIdleState(seconds: number): string },
  frame: Emitter<'close', [{ defaultPrevented: boolean }]>,
  lock: () => Promise<void>,
): void {
  const onLeft = () => void lock()
  power.on('lock-screen', onLeft)
  power.on('suspend', onLeft)
  // Linux announces no locked screen, but some of its desktops tell when asked.
  setInterval(() => {
    if (power.getSystemIdleState(1) === 'locked') onLeft()
  }, screenLookMs).unref()
  // A close that is prevented hides the window. Any other is a quit, which a reload would upset.
  frame.on('close', ({ defaultPrevented }) => {
    if (defaultPrevented) onLeft()
  })
}
