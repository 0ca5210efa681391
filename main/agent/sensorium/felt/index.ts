import type { AgentCaller, Handlers } from '../../../base/caller.ts'
import { sum } from '../../../base/sums.ts'
import { plural } from '../../../base/text.ts'
import {
  type Atmosphere,
  type Energy,
  type Felt,
  fieldNames,
  type PaletteName,
} from '../../../contract/index.ts'
import type { SensoriumNeeds } from '../needs.ts'
import { nearnessOf } from '../plexus/index.ts'
import type { Plexuses } from '../plexuses.ts'
import { createEnergyKeeper } from './energy.ts'
import { composeMood, mean, meanOverTime, type MoodInput } from './mood.ts'
import { paletteFollowing, postureOf } from './posture.ts'
import { turnHistoryOf } from './turn-history.ts'

/** Pressure, energy, posture, atmosphere and mood. None of it is evidence, or reaches a belief. */
export interface FeltState {
  handlers: Handlers<`felt.${string}` | `atmosphere.${string}`>
  read(caller: AgentCaller): Promise<Felt>
  choose(caller: AgentCaller, palette: PaletteName | null): Atmosphere
  idle(): Promise<void>
}

const alertMs = 60_000
const moodMs = 30 * 60_000
/** So many questions, each open for as long as a mood looks back, are a full burden. */
const mostOpenQuestions = 3

export function createFeltState(needs: SensoriumNeeds, plexuses: Plexuses): FeltState {
  const { store, clock, events, agents, turns } = needs
  const energies = createEnergyKeeper(needs)
  const historyOf = ({ person, agent }: AgentCaller) =>
    turnHistoryOf(store, { personId: person.id, agentId: agent.id })

  function atmosphereOf(caller: AgentCaller): Atmosphere {
    const history = historyOf(caller)
    const posture = postureOf({
      activities: turns.activitiesOf(caller.agent.id),
      isAsking: history.waitingSince().length > 0,
      wasWoken: history.wasWokenSince(new Date(clock.now().getTime() - alertMs).toISOString()),
      pressure: history.pressures()[0] ?? null,
    })
    const sql = 'SELECT palette FROM atmospheres WHERE agent_id = ?'
    const chosen = store.get<{ palette: PaletteName }>(sql, caller.agent.id)?.palette
    return { posture, palette: chosen ?? paletteFollowing[posture], isChosen: chosen !== undefined }
  }

  function bodilyStrain(personId: string, now: number): number | null {
    const means = fieldNames.flatMap((field) => {
      const points = plexuses.of(personId, field)?.history(field).plot ?? []
      const nearnesses = points.flatMap(([at, value]): [number, number][] => {
        const nearness = nearnessOf({ field, value, perSecond: null })
        return nearness === null || now - at > moodMs ? [] : [[at, nearness]]
      })
      return meanOverTime(nearnesses) ?? []
    })
    return means.length === 0 ? null : Math.max(...means)
  }

  /** Each is an average over some history, which is what makes a mood slow. */
  function moodInputs(caller: AgentCaller, energy: Energy): MoodInput[] {
    const [history, now] = [historyOf(caller), clock.now().getTime()]
    const failures = history.failures()
    const pressures = history.pressures().filter((pressure) => pressure !== null)
    const waits = history.waitingSince().map((at) => Math.min(1, (now - Date.parse(at)) / moodMs))
    const waited = sum(waits, (wait) => Math.max(0, wait))

    return [
      {
        name: 'Body',
        burden: bodilyStrain(caller.person.id, now),
        weight: 2,
        basis:
          'The nearest of disk, battery and temperature to its bound, over half an hour. It takes ten minutes of readings',
      },
      {
        name: 'Failures',
        burden: mean(failures.map(Number)),
        weight: 2,
        basis:
          failures.length === 0
            ? 'It has taken no turn yet'
            : `The share that failed of its last ${plural(failures.length, 'turn')}`,
      },
      {
        name: 'Pressure',
        burden: mean(pressures),
        weight: 1,
        basis:
          pressures.length === 0
            ? 'No conversation has been measured yet'
            : `The mean of its last ${plural(pressures.length, 'conversation')}`,
      },
      {
        name: 'Unresolved',
        burden: Math.min(1, waited / mostOpenQuestions),
        weight: 1,
        basis:
          waits.length === 0
            ? 'None of its questions is unanswered'
            : `${plural(waits.length, 'unanswered question')}, each growing for half an hour`,
      },
      {
        name: 'Chores',
        burden: energy.balance === null ? null : 1 - energy.balance,
        weight: 1,
        basis: 'The consumptive share of its to-do list',
      },
    ]
  }

  async function read(caller: AgentCaller): Promise<Felt> {
    const energy = await energies.of(caller)
    return {
      pressure: historyOf(caller).pressures()[0] ?? null,
      energy,
      mood: composeMood(moodInputs(caller, energy)),
      atmosphere: atmosphereOf(caller),
    }
  }

  function choose(caller: AgentCaller, palette: PaletteName | null): Atmosphere {
    if (palette) store.run('REPLACE INTO atmospheres VALUES (?, ?)', caller.agent.id, palette)
    else store.run('DELETE FROM atmospheres WHERE agent_id = ?', caller.agent.id)
    events.announce(caller.person.id, { type: 'senses.changed' })
    return atmosphereOf(caller)
  }

  return {
    read,
    choose,
    idle: () => energies.idle(),
    handlers: {
      'felt.read': ({ agent }, caller) => read(agents.narrow(caller, agent)),
      'atmosphere.read': ({ agent }, caller) => atmosphereOf(agents.narrow(caller, agent)),
      'atmosphere.choose': ({ agent, palette }, caller) =>
        choose(agents.narrow(caller, agent), palette),
    },
  }
}
