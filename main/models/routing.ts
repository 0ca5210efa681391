import type { Caller } from '../base/caller.ts'
import {
  type Agent,
  CroftError,
  type Provider,
  type Route,
  type RouteStop,
} from '../contract/index.ts'
import type { Providers } from './providers.ts'
import type { Meter } from './usage/index.ts'

export interface Stop {
  provider: Provider
  /** Why no request may go to it now. */
  barred: CroftError | undefined
}

export interface Traveller {
  caller: Caller
  /** Absent where a person's own workflow asks. They have their oldest model, and no fallback. */
  agent?: Agent
}

/** The one place that says which models an agent's words may go to. Ask before every request. */
export interface Router {
  /** Its own model, then its fallbacks. Empty where no model is connected. */
  replies(traveller: Traveller): Stop[]
  background(traveller: Traveller): Stop | undefined
  /** What a step may name: an agent's own models, or all of a person's. */
  choices(traveller: Traveller): Stop[]
  /** Why no request may go to that model now, for a second attempt at the same reply. */
  bar(traveller: Traveller, provider: Provider): CroftError | undefined
  /** Set where the agent has that model, and its person can no longer see it. No route lists it. */
  lost(traveller: Traveller, providerId: string | null): CroftError | undefined
  /** Replies and background work, as people are shown them. */
  describe(traveller: Traveller): Route
}

interface RouterNeeds {
  models: Pick<Providers, 'withinReach' | 'formerName'>
  meter: Meter
  /** What adults have decided for a child or a guest. */
  rules: {
    allowsModel(personId: string, providerId: string): boolean
    closed(personId: string): CroftError | undefined
  }
}

export function createRouter({ models, meter, rules }: RouterNeeds): Router {
  function bar({ caller, agent }: Traveller, provider: Provider): CroftError | undefined {
    const { id: personId } = caller.person
    return (
      rules.closed(personId) ??
      (rules.allowsModel(personId, provider.id) ? undefined : notAllowed(provider)) ??
      (agent && (archiveBar(agent) ?? localityBar(agent, provider))) ??
      meter.bar(caller, provider)
    )
  }

  function stopsAt(ids: (string | null)[], traveller: Traveller): Stop[] {
    const providers = models.withinReach(traveller.caller)
    const oldest = providers.find(({ id }) => rules.allowsModel(traveller.caller.person.id, id))
    const chosen = ids.flatMap(
      (id) => (id === null ? oldest : providers.find((each) => each.id === id)) ?? [],
    )

    return [...new Set(chosen)].map((provider) => ({ provider, barred: bar(traveller, provider) }))
  }

  function lost({ caller, agent }: Traveller, providerId: string | null): CroftError | undefined {
    if (providerId === null || models.withinReach(caller).some(({ id }) => id === providerId))
      return undefined

    const name = models.formerName(providerId)
    const owner = (agent ?? caller.person).name
    const message =
      name === null
        ? `${owner}'s model is not shared with you.`
        : `${owner}'s model "${name}" is no longer shared with you.`
    return new CroftError('no_model', message, { remedy: `Choose another for ${owner}.` })
  }

  function replies(traveller: Traveller): Stop[] {
    const { providerId = null, fallbacks = [] } = traveller.agent ?? {}
    return stopsAt([providerId, ...fallbacks], traveller)
  }

  function background(traveller: Traveller): Stop | undefined {
    const id = traveller.agent?.backgroundProviderId ?? null
    return id === null ? undefined : stopsAt([id], traveller)[0]
  }

  return {
    replies,
    background,
    lost,
    choices(traveller) {
      const { caller, agent } = traveller
      const ids = agent
        ? [agent.providerId, ...agent.fallbacks, agent.backgroundProviderId ?? agent.providerId]
        : models.withinReach(caller).map(({ id }) => id)
      return stopsAt(ids, traveller)
    },
    bar: (traveller, provider) => lost(traveller, provider.id) ?? bar(traveller, provider),
    describe(traveller) {
      const chores = background(traveller)
      return {
        route: replies(traveller).map(describeStop),
        background: chores ? describeStop(chores) : null,
      }
    },
  }
}

function describeStop({ provider, barred }: Stop): RouteStop {
  const { id, name, model, locality, sharedBy } = provider
  return { providerId: id, name, model, locality, sharedBy, barred: barred?.toJSON() }
}

function archiveBar({ name, archived }: Agent): CroftError | undefined {
  if (!archived) return undefined

  return new CroftError('forbidden', `${name} is archived, and asks no model.`, {
    remedy: `Bring ${name} back in Settings, under Agents.`,
  })
}

function localityBar(agent: Agent, { name, locality }: Provider): CroftError | undefined {
  if (!agent.localOnly || locality.place !== 'internet') return undefined

  return new CroftError(
    'local_only',
    `${agent.name} is local only, and "${name}" would send its words to ${locality.name}.`,
    { remedy: 'Give it a model on this computer or this network, or switch off local only.' },
  )
}

function notAllowed({ name }: Provider): CroftError {
  return new CroftError('forbidden', `Your rules do not allow the model "${name}".`, {
    remedy: "Choose another in the agent's settings, or ask an adult.",
  })
}
