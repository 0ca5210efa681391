import { setTimeout as sleep } from 'node:timers/promises'
import { toCroftError } from '../../base/failures.ts'
import { socketToCroft } from '../../base/inside-the-wall.ts'
import { CroftError, type CroftEvent, type Transport } from '../../contract/index.ts'
import { callerOf, type Credentials } from '../server/index.ts'
import type { Address } from './address.ts'
import { connectFromInside } from './from-inside.ts'
import { type OwnedHome, type OwnOptions, requireHome, tryOwnHome } from './own-home.ts'
import { findOwner, type RemoteOwner } from './remote-owner.ts'

/** How long the holder of the lock may take to start, or to end. */
const patienceMs = 60_000
const pollMs = 40
const retryAfterFailureMs = 2000

type Listener = (event: CroftEvent) => void

export interface ConnectOptions extends OwnOptions {
  /** Whether a missing home is made, or refused. */
  create?: boolean
  credentials?: Credentials
}

/** A way to a home's runtime: as the client of its owner, or as its owner whenever there is none. */
export interface Connection {
  call: Transport['call']
  /** Waits up to that long for a passing owner to leave, then says who holds the home. */
  settle(waitMs: number): Promise<{ address: Address; isOurs: boolean }>
  /** Resolves once events flow, which they do until the connection closes, whoever the owner is. */
  follow(listener: Listener): Promise<void>
  /** Keeps whoever owns the home from leaving of itself before this connection closes. */
  hold(): Promise<void>
  /** As the owner, first lets turns and other processes' calls end. */
  closeWhenIdle(): Promise<void>
  /** As the owner, stops the turns. */
  close(): Promise<void>
}

export function connect(options: ConnectOptions): Connection {
  const { credentials = {} } = options
  const socket = socketToCroft()
  if (socket) return connectFromInside(socket, credentials.agent)

  const closed = new AbortController()
  const { reach, owned } = seekOwner(options, closed.signal)

  /** Starts delivering events. `ended` settles if they stop because their owner has gone. */
  async function subscribe(listener: Listener): Promise<{ ended: Promise<void> } | undefined> {
    for (;;) {
      const owner = await reach()
      if ('runtime' in owner) {
        owner.runtime.subscribe(callerOf(owner.runtime, credentials), listener)
        return undefined
      }
      const events = await owner.events(credentials, closed.signal)
      if (events) return { ended: deliver(events, listener) }
    }
  }

  async function keepFollowing(listener: Listener, firstEnded: Promise<void>): Promise<void> {
    let ended: Promise<void> | undefined = firstEnded
    while (ended) {
      const error = await ended.then(ownerEnded, toCroftError)
      if (closed.signal.aborted) return
      listener({ type: 'stream.lost', error: error.toJSON() })

      try {
        ended = (await subscribe(listener))?.ended
        listener({ type: 'stream.reset' })
      } catch (cause) {
        ended = sleep(retryAfterFailureMs).then(() => Promise.reject(toCroftError(cause)))
      }
    }
  }

  return {
    async call(method, input) {
      try {
        for (;;) {
          const owner = await reach()
          const reply = await ('runtime' in owner
            ? owner.runtime.call(callerOf(owner.runtime, credentials), method, input)
            : owner.call(method, input, credentials))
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
    async follow(listener) {
      const remote = await subscribe(listener)
      if (remote) void keepFollowing(listener, remote.ended)
    },
    async hold() {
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

async function deliver(events: AsyncIterable<CroftEvent>, listener: Listener): Promise<void> {
  for await (const event of events) listener(event)
}

function ownerEnded(): CroftError {
  return new CroftError('runtime_unavailable', 'The Croft that held this home has ended.')
}
