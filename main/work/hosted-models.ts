import type { Provider } from '../contract/index.ts'
import type { Actor } from '../guards/pipeline/index.ts'
import type { Router } from '../models/index.ts'

/**
 * A model on the internet that words given to this agent could reach. Fallbacks and the background
 * model count, since the gate's judge may read a reply through either.
 */
export function hostedModelOf(router: Router, actor: Actor): Provider | undefined {
  if (actor.agent.localOnly) return undefined
  return router.choices(actor).find(({ provider }) => provider.locality.place === 'internet')
    ?.provider
}
