import { setTimeout as sleep } from 'node:timers/promises'
import { invalidToken } from '../../base/caller.ts'
import { toCroftError } from '../../base/failures.ts'
import { CroftError, type CroftEvent } from '../../contract/index.ts'
import { callerOf, type Credentials } from '../server/index.ts'
import type { OwnedHome } from './own-home.ts'
import type { RemoteOwner } from './remote-owner.ts'

const retryAfterFailureMs = 2000

interface Follower {
  reach: () => Promise<OwnedHome | RemoteOwner>
  listener: (event: CroftEvent) => void
  credentials: Credentials
  signal: AbortSignal
}

/** Resolves once events flow, and keeps them flowing from one owner of the home to the next. */
export async function follow(follower: Follower): Promise<void> {
  const remote = await subscribe(follower)
  if (remote) void keepFollowing(follower, remote.ended)
}

/** `ended` settles when another process's stream stops. Our own runtime's needs no watching. */
async function subscribe(follower: Follower): Promise<{ ended: Promise<void> } | undefined> {
  const { reach, listener, credentials, signal } = follower
  for (;;) {
    const owner = await reach()
    if (signal.aborted) {
      if (!('runtime' in owner)) owner.hangUp()
      return undefined
    }

    if ('runtime' in owner) {
      const caller = callerOf(owner.runtime, credentials)
      const onEnd = () => listener({ type: 'stream.lost', error: invalidToken().toJSON() })
      signal.addEventListener('abort', owner.runtime.subscribe(caller, listener, undefined, onEnd))
      return undefined
    }
    const events = await owner.events(credentials, signal)
    if (events) return { ended: deliver(events, follower) }
  }
}

async function keepFollowing(follower: Follower, firstEnded: Promise<void>): Promise<void> {
  const { listener, signal } = follower
  let ended: Promise<void> | undefined = firstEnded

  while (ended) {
    const error: CroftError = await ended.then(ownerEnded, toCroftError)
    if (signal.aborted) return
    listener({ type: 'stream.lost', error: error.toJSON() })
    if (error.code === 'unauthorized') return

    try {
      ended = (await subscribe(follower))?.ended
      listener({ type: 'stream.reset' })
    } catch (cause) {
      const failure = toCroftError(cause)
      const pause = failure.code === 'unauthorized' ? 0 : retryAfterFailureMs
      ended = sleep(pause).then(() => Promise.reject(failure))
    }
  }
}

async function deliver(events: AsyncIterable<CroftEvent>, { listener, signal }: Follower) {
  for await (const event of events) if (!signal.aborted) listener(event)
}

function ownerEnded(): CroftError {
  return new CroftError('runtime_unavailable', 'The Croft that held this home has ended.')
}
