import packageJson from '../../../package.json' with { type: 'json' }
import type { Caller, Handlers } from '../../base/caller.ts'
import { CroftError, type HomeStatus } from '../../contract/index.ts'
import { checkHome, type HomeNeeds, repairHome } from './home-checks.ts'

/** The methods that speak of the home as a whole, and so of every feature. */
export function createHomeMethods(needs: HomeNeeds): Handlers<`${'home' | 'keys'}.${string}`> {
  const { home, store, events, people, keys, agents } = needs

  function statusOf({ person: { id } }: Caller): HomeStatus {
    const { name, role } = people.callerOf(id).person
    return {
      version: packageJson.version,
      needsSetUp: !people.isNamed(id),
      person: { name, role },
      path: home.root,
      machineBadge: keys.badge(null),
    }
  }

  return {
    'home.status': (_input, caller) => statusOf(caller),

    'home.setUp'({ name }, caller) {
      const { needsSetUp, person } = statusOf(caller)
      if (!needsSetUp && person.name !== name) {
        throw new CroftError('already_exists', `This home is already set up, for ${person.name}.`, {
          remedy: 'Change your name in Settings, or set CROFT_HOME to another folder.',
        })
      }
      people.rename(caller.person.id, name)
      return statusOf(caller)
    },

    'home.check': async (_input, caller) => ({ checks: await checkHome(needs, caller) }),

    'home.repair': async ({ dropHistory }, caller) => ({
      repairs: await repairHome(needs, caller, dropHistory),
    }),

    async 'keys.replace'({ agent }, caller) {
      const agentId = agent === undefined ? null : agents.narrow(caller, agent).agent.id
      if (agentId === null && caller.person.role !== 'owner') {
        throw new CroftError(
          'forbidden',
          "Only the household's owner may replace the machine's key.",
        )
      }

      const record = await keys.generate(agentId)
      store.transaction(() => {
        record()
        events.record(caller.person.id, {
          type: agentId === null ? 'home.changed' : 'agents.changed',
        })
      })
      return { badge: keys.badge(agentId) }
    },
  }
}
