import { systemClock } from '../../base/clock.ts'
import { toCroftError } from '../../base/failures.ts'
import { openFoundation } from '../../base/foundation.ts'
import { createDispatcher, forbidden } from './dispatcher.ts'
import { type Features, wireFeatures } from './features.ts'
import type { Runtime, RuntimeOptions } from './runtime.ts'

export type { Runtime, RuntimeOptions } from './runtime.ts'

/** Opens a home, or makes an empty one, and mends what a crash left. The host holds the lock. */
export async function openRuntime({ home, clock = systemClock }: RuntimeOptions): Promise<Runtime> {
  const foundation = openFoundation(home, clock)
  try {
    const features = wireFeatures(foundation)
    await recover(features)
    return runtimeOf(features)
  } catch (error) {
    foundation.store.close()
    throw toCroftError(error)
  }
}

/** From the bottom up: an action's outcome depends on its write, and a turn's on its actions. */
async function recover({ keys, door, people, pipeline, turns, inbox }: Features): Promise<void> {
  if (!keys.has(null)) (await keys.generate(null))()
  await door.recover(people.owner())
  pipeline.recover()
  turns.recover()
  await inbox.recover()
}

function runtimeOf(features: Features): Runtime {
  const { people, agents, tokens, events, door, turns } = features
  const dispatcher = createDispatcher(features.handlers, features.log)

  async function close(): Promise<void> {
    // Calls that wait for a turn or a download are answered once it has been stopped.
    await Promise.all([dispatcher.close(), turns.close().finally(features.stopWork)])
    await turns.idle()
    await features.wall.close()
    await features.fileTools.close()
    await door.close()
    await features.keywords.close()
    features.store.close()
  }

  let closing: Promise<void> | undefined
  return {
    call: dispatcher.call,
    identify: tokens.identify,
    issueToken: tokens.issue,
    owner: people.owner,
    narrow: agents.narrow,
    startUpkeep: door.startUpkeep,
    idle: turns.idle,
    close: () => (closing ??= close()),

    subscribe(caller, listener, after) {
      if (caller.agent) throw forbidden(caller, 'The event stream')
      return events.subscribe(caller.person.id, listener, after)
    },
  }
}
