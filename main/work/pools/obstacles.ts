import { CroftError } from '../../contract/index.ts'
import type { Actor } from '../../guards/pipeline/index.ts'
import { noModel } from '../../models/index.ts'
import { hostedModelOf } from '../hosted-models.ts'
import type { PoolNeeds } from './needs.ts'

/** Why words may not pass between the two. It covers what cannot be narrowed. */
export function obstacleBetween(
  { router }: PoolNeeds,
  asker: Actor,
  member: Actor,
): CroftError | undefined {
  const [from, to] = [asker.agent, member.agent]

  if (from.standing === 'guest') {
    const message = `${from.name} is a guest agent, and is not told what ${to.name} knows.`
    return new CroftError('forbidden', message)
  }
  if (to.standing === 'steward') {
    const message = `${to.name} is a steward, whose memory is hidden from other agents, so it takes no tasks.`
    return new CroftError('forbidden', message)
  }
  // A reply stays in the asker's conversation, and so reaches any model that the asker has later.
  if (to.localOnly && !from.localOnly) {
    const message = `${to.name} is local only and ${from.name} is not, so its reply could leave this network.`
    return new CroftError('local_only', message, { remedy: `Make ${from.name} local only too.` })
  }

  const hosted = from.localOnly ? hostedModelOf(router, member) : undefined
  if (!hosted) return undefined
  return new CroftError(
    'local_only',
    `${from.name} is local only, and ${to.name}'s model "${hosted.name}" would send its words to ${hosted.locality.name}.`,
    { remedy: `Make ${to.name} local only too.` },
  )
}

/** An asker's caps also bar the member's models, or a cap could be got round by asking. */
export function modelObstacle(
  { router, meter }: PoolNeeds,
  askers: Actor[],
  member: Actor,
): CroftError | undefined {
  const route = router.replies(member)
  const open = route.filter(({ barred }) => !barred)
  if (open.length === 0) return route[0]?.barred ?? noModel(member.caller)

  return open
    .flatMap(({ provider }) => askers.map(({ caller }) => meter.bar(caller, provider)))
    .find((bar) => bar !== undefined)
}
