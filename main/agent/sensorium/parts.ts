import { describeSeconds } from '../../contract/index.ts'
import { createHolding, type Holding } from './authority/holding.ts'
import { createNotices, type Notices } from './authority/notices.ts'
import { createRules, type Rules } from './authority/rules.ts'
import { createWatch } from './authority/watch.ts'
import { type Chronology, createChronology } from './chronology.ts'
import type { SensoriumNeeds } from './needs.ts'
import { known } from './plexus/index.ts'
import { createPlexuses, type Plexuses } from './plexuses.ts'
import { createIntake, type Intake } from './sources/intake.ts'
import { createPolling, type Polling } from './sources/polling.ts'
import { createPort, type Port } from './sources/port.ts'
import { createSources, type Sources } from './sources/registry.ts'
import { createReplays, type Replays } from './sources/replays.ts'
import { createTimekeeper } from './timekeeper.ts'

export interface SensoriumParts {
  plexuses: Plexuses
  chronology: Chronology
  sources: Sources
  intake: Intake
  polling: Polling
  replays: Replays
  port: Port
  rules: Rules
  holding: Holding
  notices: Notices
  keepTime: () => void
}

export function createParts(needs: SensoriumNeeds, isTicking: () => boolean): SensoriumParts {
  const { clock, people } = needs
  const plexuses = createPlexuses(needs)
  const chronology = createChronology(needs)
  const sources = createSources(needs)
  const rules = createRules(needs)
  const holding = createHolding(needs, plexuses, rules)
  const notices = createNotices(needs, holding.questions)
  const watch = createWatch(needs, { plexuses, rules, holding, chronology, notices })
  const jumped = createTimekeeper(clock, () => needs.machine.steadyMs())

  /** Readings from before a jump make no trend with later ones, and nobody was silent during it. */
  function keepTime(): void {
    const jumpMs = jumped(isTicking())
    if (jumpMs === 0) return

    const at = clock.now().getTime()
    // After a jump back, every belief would be dated in the future.
    plexuses.changeAll((plexus) => (jumpMs > 0 ? plexus.interrupt() : plexus.forget(() => true)))
    for (const source of sources.all()) {
      source.since = at
      if (jumpMs < 0 && source.heardAt !== null) source.heardAt += jumpMs
    }

    const length = describeSeconds(Math.abs(jumpMs) / 1000)
    const text =
      jumpMs > 0
        ? `${length} passed unseen: the computer slept, or its clock was set forward.`
        : `The clock was set back by ${length}, so the beliefs began afresh.`
    chronology.add(null, { kind: 'clock', at, text })
  }

  function personAtDesk(): string | undefined {
    const now = clock.now().getTime()
    const present = people
      .all()
      .filter(({ id }) => known(plexuses.of(id, 'idle')?.belief('idle'), now))
    // With two people signed in, nobody can say whose hand it is.
    return present.length === 1 ? present[0]?.id : undefined
  }

  const intake = createIntake(needs, { plexuses, sources, watch, keepTime })
  const polling = createPolling(needs, { sources, intake, personAtDesk })
  const [replays, port] = [createReplays(needs, chronology), createPort(needs)]
  return {
    plexuses,
    chronology,
    sources,
    intake,
    polling,
    replays,
    port,
    rules,
    holding,
    notices,
    keepTime,
  }
}
