import { localDay } from '../../base/clock.ts'
import { cadenceWords } from '../../contract/index.ts'
import { noModel } from '../../models/index.ts'
import type { Turn } from '../../records/conversations/index.ts'
import { type Agenda, periods } from './agenda.ts'
import { instructionsFor } from './instructions.ts'
import { materialFor } from './material.ts'
import { type CadenceNeeds, modelOf } from './needs.ts'
import type { Pass, Passes, Task } from './passes.ts'

export interface Runner {
  /** Undefined where there is nothing to work on. */
  begin(task: Task): Promise<Pass | undefined>
  /** With `isOwedAgain`, it is done afresh later. */
  stop(pass: Pass, isOwedAgain: boolean): Promise<void>
  finish(pass: Pass, turn: Turn): void
}

const defaults = { rounds: 10, materialShare: 0.3, mostMaterialTokens: 12_000, interruptions: 2 }

export function createRunner(needs: CadenceNeeds, agenda: Agenda, passes: Passes): Runner {
  const { store, events, conversations, turns } = needs
  const calledOff = new Set<number>()
  const announce = ({ personId }: Task) => events.record(personId, { type: 'cadences.changed' })

  return {
    async begin(task) {
      const { personId, agentId, cadence } = task
      const caller = needs.people.agentCaller(personId, agentId)
      const provider = modelOf(needs, caller)?.provider
      if (!provider) throw noModel(caller)

      const window = needs.models.windows.known(provider) ?? Infinity
      const material = await materialFor(
        needs,
        agenda,
        task,
        Math.min(window * defaults.materialShare, defaults.mostMaterialTokens),
      )
      return store.transaction(() => {
        agenda.remove(task)
        if (!material) return undefined

        const { title } = cadenceWords[cadence]
        const terms = {
          via: cadence,
          tools: ['soul_vault'],
          isHidden: true,
          providerId: provider.id,
          mostRounds: defaults.rounds,
        }
        const thread = conversations.beginErrand(caller, title, terms)
        const day = localDay(needs.clock.now())
        turns.wake(thread, {
          title,
          text: instructionsFor(cadence, day, material.text, task.watchedTurn !== undefined),
        })
        announce(task)
        return passes.add(thread, { ...task, archived: material.archived })
      })
    },

    async stop({ id, thread }, isOwedAgain) {
      if (!isOwedAgain) calledOff.add(id)
      const caller = needs.people.callerOf(thread.personId)
      try {
        await turns.handlers['conversations.stop']({ id: thread.id }, caller)
      } finally {
        calledOff.delete(id)
      }
    },

    finish: (pass, { error }) =>
      store.transaction(() => {
        const { watchedTurn, archived, isByHand, ...due } = pass.task
        const { state, changes, surfaced } = passes.describe(pass)
        const hasCrashed =
          error?.code === 'interrupted' && due.interruptions < defaults.interruptions
        const isUnfinished = hasCrashed || (state === 'stopped' && !calledOff.has(pass.id))
        announce(pass.task)
        passes.tidyAfter(pass)

        if (isUnfinished && watchedTurn === undefined && !isByHand) {
          agenda.add({ ...due, interruptions: due.interruptions + Number(hasCrashed) })
          // Giving way to a reply is no news.
          if (state === 'stopped' && changes.length === 0 && !surfaced)
            conversations.remove(pass.thread)
        } else if (state === 'failed')
          agenda.restart(due.agentId, due.cadence, periods.afterFailure)
        else if (state === 'changed' && archived) agenda.setArchived(due.agentId, archived)
      }),
  }
}
