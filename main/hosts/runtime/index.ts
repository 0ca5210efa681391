import { thisMachine } from '../../agent/sensorium/index.ts'
import { systemClock } from '../../base/clock.ts'
import { toCroftError } from '../../base/failures.ts'
import { openFoundation } from '../../base/foundation.ts'
import type { Listening } from '../../contract/index.ts'
import { finishRestore } from '../../work/backups/index.ts'
import { createDispatcher, notForAgents } from './dispatcher.ts'
import { type Features, wireFeatures } from './features.ts'
import type { Runtime, RuntimeOptions } from './runtime.ts'
import { createSessions } from './sessions.ts'

export type { InsideServer, Runtime, RuntimeOptions, SourcePort } from './runtime.ts'

/** Opens a home, or makes an empty one, and mends what a crash left. The host holds the lock. */
export async function openRuntime(options: RuntimeOptions): Promise<Runtime> {
  const { home, clock = systemClock, machine = thisMachine(home), openSourcePort } = options
  await finishRestore(home, clock.now())
  const foundation = openFoundation(home, clock)
  try {
    const openPort = openSourcePort && ((at: Listening) => openSourcePort(runtime, at))
    const features = wireFeatures(foundation, { machine, openPort, desktopApp: options.desktopApp })
    await recover(features)
    const runtime: Runtime = runtimeOf(features, options)
    return runtime
  } catch (error) {
    foundation.store.close()
    throw toCroftError(error)
  }
}

/** From the bottom up: an action's outcome depends on its write, and a turn's on its actions. */
async function recover(features: Features): Promise<void> {
  const { keys, door, people, pipeline, turns, inbox, leaving } = features
  if (!keys.has(null)) (await keys.generate(null))()
  await door.recover(people.owner())
  for (const feature of features.lifecycles) await feature.recover?.()
  pipeline.recover()
  await turns.recover()
  features.workshop.recover()
  await inbox.recover()
  await leaving.recover()
  turns.answerWakes()
}

function runtimeOf(features: Features, { serveInside }: RuntimeOptions): Runtime {
  const { people, agents, tokens, door, turns, wall } = features
  const { handlers, log, childCare } = features
  const sessions = createSessions(features)
  const dispatcher = createDispatcher(handlers, log, childCare.admit, sessions)

  async function close(): Promise<void> {
    features.childCare.close()
    await features.leaving.close()
    // Calls that wait for a turn or a download are answered once it has been stopped.
    const working = [features.workshop, turns, ...features.lifecycles]
    const stopping = Promise.all(working.map((feature) => feature.close()))
    await Promise.all([dispatcher.close(), stopping.finally(features.stopWork)])
    await turns.idle()
    inside?.close()
    await wall.close()
    await features.fileTools.close()
    await door.close()
    await features.recall.closeSearch()
    await features.conversations.closeSearch()
    sessions.close()
    features.store.close()
  }

  let closing: Promise<void> | undefined
  const runtime: Runtime = {
    call: dispatcher.call,
    identify: tokens.identify,
    identifySource: features.sensorium.identifySource,
    issueToken: tokens.issue,
    owner: people.owner,
    unaskedOwner: tokens.unaskedOwner,
    isLive: tokens.isLive,
    narrow: (caller, agent) => ({ ...agents.narrow(caller, agent), session: caller.session }),
    shield: (port) => wall.shield(port),
    startUpkeep() {
      door.startUpkeep()
      wall.startUpkeep()
      features.leaving.startUpkeep()
      features.childCare.startUpkeep()
      for (const feature of features.lifecycles) feature.startUpkeep?.()
    },
    async idle() {
      // A run's end wakes a turn, which may launch another run.
      for (let begun; begun !== turns.begun();) {
        begun = turns.begun()
        await turns.idle()
        await features.workshop.idle()
      }
      for (const feature of features.lifecycles) await feature.idle?.()
    },
    close: () => (closing ??= close()),

    subscribe(caller, listener, after, onEnd) {
      if (caller.agent) throw notForAgents('The event stream')
      return sessions.subscribe(caller, listener, after, onEnd)
    },
  }

  const inside = serveInside?.(runtime)
  if (inside) wall.answerWith(inside.take)
  return runtime
}
