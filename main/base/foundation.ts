import type { Clock } from './clock.ts'
import type { Home } from './home/index.ts'
import { createLog, type Log } from './log.ts'
import { createRestraint, type Restraint } from './restraint.ts'
import { createEvents, type Events, openStore, type Store } from './store/index.ts'

/** What every feature stands on. There are no singletons, so two runtimes fit in one process. */
export interface Foundation {
  home: Home
  store: Store
  events: Events
  clock: Clock
  log: Log
  restraint: Restraint
}

export function openFoundation(home: Home, clock: Clock): Foundation {
  const store = openStore(home)
  const log = createLog(home.log, clock)
  const events = createEvents({ store, clock, log })
  return { home, store, events, clock, log, restraint: createRestraint() }
}
