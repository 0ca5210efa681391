import type { AgentCaller, Handlers } from '../../base/caller.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import { type Cadence, CroftError, describeFailure } from '../../contract/index.ts'
import type { Tool } from '../../guards/pipeline/index.ts'
import { costsNothing, noModel } from '../../models/index.ts'
import { createAgenda } from './agenda.ts'
import { likelyCost } from './likely-cost.ts'
import { latestConversations } from './material.ts'
import { type CadenceNeeds, modelOf } from './needs.ts'
import { createPacer } from './pacing.ts'
import { createPasses, type Pass } from './passes.ts'
import { createRunner } from './running.ts'
import { doorFor, surfaceFor } from './tools.ts'

export interface Cadences extends Lifecycle {
  handlers: Handlers<`cadences.${string}`>
  /** A pass's own tools, in place of those that its conversation would have. */
  toolsIn(conversationId: string, usual: Tool[]): Tool[]
}

/** An agent's passes in the background. Each is a turn in an errand, so every guard and cap holds for it. */
export function createCadences(needs: CadenceNeeds): Cadences {
  const { agents, turns } = needs
  const agenda = createAgenda(needs.store)
  const passes = createPasses(needs)
  const runner = createRunner(needs, agenda, passes)
  const pacer = createPacer(needs, { agenda, passes, runner })
  turns.onRound((turn) => pacer.onRound(turn))
  turns.onEnded((turn) => pacer.onEnded(turn))

  async function runByHand({ person, agent }: AgentCaller, cadence: Cadence): Promise<Pass> {
    if (passes.running().some(({ task }) => task.agentId === agent.id))
      throw new CroftError('busy', `A pass of ${agent.name}'s is running already.`)

    const whose = { personId: person.id, agentId: agent.id }
    const sourceId =
      cadence === 'subconscious' ? (latestConversations(needs.store, whose)[0] ?? null) : null
    const since = sourceId
      ? needs.conversations.messages.lastHeardAt({ ...whose, id: sourceId })
      : 0
    const pass = await runner.begin({
      ...whose,
      cadence,
      sourceId,
      since,
      interruptions: 0,
      isByHand: true,
    })
    if (!pass) {
      const lack =
        cadence === 'archivist'
          ? 'The journal has no news'
          : `${agent.name} has had no conversation`
      throw new CroftError('not_found', `${lack}, so there is nothing for the ${cadence} to read.`)
    }
    return pass
  }

  return {
    startUpkeep: () => pacer.start(),
    idle: () => pacer.idle(),
    close: () => pacer.close(),

    toolsIn(conversationId, usual) {
      const pass = passes.ofConversation(conversationId)
      if (!pass) return usual
      const { cadence } = pass.task
      const doors = usual.map((door) => doorFor(cadence, door))
      return cadence === 'subconscious' ? [...doors, surfaceFor(needs, passes, pass)] : doors
    },

    handlers: {
      async 'cadences.status'({ agent }, person) {
        const caller = agents.narrow(person, agent)
        const { provider, barred } = modelOf(needs, caller) ?? { barred: noModel(caller) }
        const due = agenda.all().filter(({ agentId }) => agentId === caller.agent.id)
        const restraint = needs.restraint.reason()
        return {
          isOn: agents.settingsOf(caller).cadences,
          model: provider?.name ?? null,
          isFree: provider !== undefined && costsNothing(provider),
          likely: provider ? await likelyCost(needs, caller, provider) : null,
          turnsUntil: agenda.turnsUntil(caller.agent.id),
          due: [...new Set(due.map(({ cadence }) => cadence))],
          waits: barred
            ? describeFailure(barred)
            : restraint
              ? `They wait, since ${restraint}.`
              : null,
        }
      },

      'cadences.feed': (input, caller) =>
        passes.feed(agents.narrow(caller, input.agent).agent.id, input),

      async 'cadences.run'({ agent, cadence, wait }, caller) {
        const pass = await runByHand(agents.narrow(caller, agent), cadence)
        if (wait) await turns.handlers['conversations.wait']({ id: pass.thread.id }, caller)
        return passes.describe(pass)
      },

      async 'cadences.stop'({ id }, { person }) {
        const pass = passes.byId(id)
        if (pass?.task.personId !== person.id)
          throw new CroftError('not_found', 'There is no such pass.')
        await runner.stop(pass, false)
        return {}
      },
    },
  }
}
