import type { Composer } from '../../agent/context/index.ts'
import type { Machine } from '../../agent/sensorium/index.ts'
import type { Turns } from '../../agent/turns/index.ts'
import type { AgentCaller } from '../../base/caller.ts'
import type { Router, Stop } from '../../models/index.ts'
import type { HouseholdNeeds } from '../needs.ts'

export interface CadenceNeeds extends HouseholdNeeds {
  turns: Turns
  router: Router
  compose: Composer
  machine: Pick<Machine, 'every' | 'steadyMs'>
}

/** Its background model, or else its own. Never a fallback, which may be a paid one. */
export function modelOf({ router, actorOf }: CadenceNeeds, caller: AgentCaller): Stop | undefined {
  const actor = actorOf(caller)
  const { backgroundProviderId, providerId } = actor.agent
  if (backgroundProviderId !== null) return router.background(actor)
  return router.lost(actor, providerId) ? undefined : router.replies(actor)[0]
}
