import { z } from 'zod'
import { failure } from './errors.ts'
import type { Method } from './method.ts'
import { allOf } from './phrases.ts'
import { locality, type Locality } from './providers.ts'

const routeStop = z.object({
  providerId: z.string(),
  name: z.string(),
  model: z.string(),
  locality,
  /** The owner's name, where the model is theirs and not yours. */
  sharedBy: z.string().nullable(),
  /** Why it would be passed over: the agent is local only, a cap is reached, or a child's rules. */
  barred: failure.optional(),
})
export type RouteStop = z.infer<typeof routeStop>

/** Every model that an agent's words can reach. */
export const route = z.object({
  /** Where its next message would go: its own model, then its fallbacks. */
  route: z.array(routeStop),
  /** Where its background work would go. */
  background: routeStop.nullable(),
})
export type Route = z.infer<typeof route>

export const routeMethods = {
  'routes.read': {
    summary: "The models that an agent's words can reach now, and which of them are barred.",
    access: 'person',
    input: z.object({ agent: z.string() }),
    output: route,
  },
} as const satisfies Record<string, Method>

export interface RouteWords {
  /** Where the next message goes; null if it can go nowhere. */
  locality: Locality | null
  headline: string
  /** What the headline alone would hide. */
  caveats: string[]
}

const distances = { computer: 0, network: 1, internet: 2 }

export function describeRoute({ route, background }: Route): RouteWords {
  const stops = background ? [...route, background] : route
  const barred = new Set(stops.filter((stop) => stop.barred).map((stop) => stop.providerId)).size
  const barredWords = barred === 0 ? [] : [`${barred} ${barred === 1 ? 'model' : 'models'} barred`]

  const next = route.find((stop) => !stop.barred)
  if (!next) {
    const headline = route.length === 0 ? 'No model' : 'Nothing is sent'
    return { locality: null, headline, caveats: barredWords }
  }

  const { locality, sharedBy } = next
  const further = stops
    .filter(({ barred, locality: other }) => !barred && other.name !== locality.name)
    .filter(({ locality: other }) => distances[other.place] >= distances[locality.place])
    .map((stop) => stop.locality.name)
  const furtherWords = allOf(new Set(further))

  return {
    locality,
    headline: locality.place === 'internet' ? `Goes to ${locality.name}` : `On ${locality.name}`,
    caveats: [
      ...(sharedBy ? [`${sharedBy}’s model`] : []),
      ...(further.length > 0 ? [`may go to ${furtherWords}`] : []),
      ...barredWords,
    ],
  }
}
