import { setTimeout as sleep } from 'node:timers/promises'
import { toCroftError } from '../../base/failures.ts'
import { socketToCroft } from '../../base/inside-the-wall.ts'
import { CroftError, type CroftEvent, type Envelope } from '../../contract/index.ts'
import { type Credentials, visitorOf } from '../server/index.ts'
import type { Address } from './address.ts'
import { follow } from './following.ts'
import { connectFromInside } from './from-inside.ts'
import { type OwnedHome, type OwnOptions, requireHome, tryOwnHome } from './own-home.ts'
import { findOwner, type RemoteOwner } from './remote-owner.ts'

/** How long the holder of the lock may take to start, or to end. */
const patienceMs = 60_000
const pollMs = 40

type Listener = (event: CroftEvent) => void

export interface ConnectOptions extends OwnOptions {
  /** Whether a missing home is made, or refused. */
  create?: boolean
}

interface Following {
  credentials?: Credentials
  signal?: AbortSignal
}

/** A way to a home's runtime: as the client of its owner, or as its owner whenever there is none. */
export interface Connection {
  /** Never rejects. */
  call: (method: string, input: unknown, credentials?: Credentials) => Promise<Envelope>
  /** Waits up to that long for a passing owner to leave, then says who holds the home. */
  settle(waitMs: number): Promise<{ address: Address; isOurs: boolean }>
  /**
   * Resolves once events flow, whoever the owner is. They stop with the connection or the signal,
   * or with the token, and then the last is a `stream.lost` that says `unauthorized`.
   */
  follow(listener: Listener, following?: Following): Promise<void>
  /** Keeps whoever owns the home from leaving of itself before this connection closes. */
  hold(credentials?: Credentials): Promise<void>
  /** As the owner, first lets turns and other processes' calls end. */
  closeWhenIdle(): Promise<void>
  /** As the owner, stops the turns. */
  close(): Promise<void>
}

export function connect(options: ConnectOptions): Connection {
  const socket = socketToCroft()
  if (socket) return connectFromInside(socket)

  const closed = new AbortController()
  const { reach, owned } = seekOwner(options, closed.signal)
  /** The last call's connection. Proving the owner again would cost more than most calls do. */
  let spare: RemoteOwner | undefined
  closed.signal.addEventListener('abort', () => takeSpare()?.hangUp())

  function takeSpare(): RemoteOwner | undefined {
    const taken = spare
    spare = undefined
    return taken
  }

  async function callOver(owner: RemoteOwner, ...call: Parameters<RemoteOwner['call']>) {
    let reply: Envelope | undefined
    try {
      reply = await owner.call(...call)
      return reply
    } finally {
      if (reply && !spare && !closed.signal.aborted) spare = owner
      else owner.hangUp()
    }
  }

  return {
    async call(method, input, credentials = {}) {
      try {
        for (;;) {
          const owner = takeSpare() ?? (await reach())
          const reply = await ('runtime' in owner
            ? owner.runtime.call(visitorOf(owner.runtime, credentials, method), method, input)
            : callOver(owner, method, input, credentials))
          if (reply) return reply
        }
      } catch (error) {
        return { ok: false, error: toCroftError(error).toJSON() }
      }
    },
    async settle(waitMs) {
      const deadline = performance.now() + waitMs
      for (;;) {
        const owner = await reach()
        const { address } = owner
        if ('runtime' in owner) return { address, isOurs: true }

        owner.hangUp()
        const isSettled = address.stay === 'lasting' || performance.now() >= deadline
        if (isSettled) return { address, isOurs: false }
        await sleep(pollMs)
      }
    },
    follow(listener, { credentials = {}, signal } = {}) {
      const stopped = new AbortController()
      for (const each of [closed.signal, signal])
        each?.addEventListener('abort', () => stopped.abort(), { signal: stopped.signal })
      return follow({ reach, listener, credentials, signal: stopped.signal })
    },
    async hold(credentials = {}) {
      for (;;) {
        const owner = await reach()
        if ('runtime' in owner || (await owner.hold(credentials, closed.signal))) return
      }
    },
    async closeWhenIdle() {
      closed.abort()
      await (await owned())?.closeWhenIdle()
    },
    async close() {
      closed.abort()
      await (await owned())?.close()
    },
  }
}

function seekOwner(options: ConnectOptions, closed: AbortSignal) {
  let ours: OwnedHome | undefined
  let claiming: Promise<OwnedHome | undefined> | undefined

  async function claim(): Promise<OwnedHome | undefined> {
    if (!options.create) await requireHome(options.home)
    if (!closed.aborted) ours ??= await tryOwnHome(options)
    return ours
  }

  async function reach(): Promise<OwnedHome | RemoteOwner> {
    const deadline = performance.now() + patienceMs
    while (performance.now() < deadline) {
      if (closed.aborted) throw new CroftError('runtime_unavailable', 'Croft is closing.')

      const owner =
        ours ??
        (await findOwner(options.home)) ??
        (await (claiming ??= claim().finally(() => (claiming = undefined))))
      if (owner) return owner
      await sleep(pollMs)
    }
    throw new CroftError(
      'busy',
      `Another process holds ${options.home.root} and does not answer.`,
      {
        remedy: 'End that Croft, and try again.',
      },
    )
  }

  /** The home, if this process holds it once any attempt under way has ended. */
  async function owned(): Promise<OwnedHome | undefined> {
    await Promise.allSettled([claiming])
    return ours
  }

  return { reach, owned }
}
