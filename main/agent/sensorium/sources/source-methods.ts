import type { Caller, Handlers } from '../../../base/caller.ts'
import { CroftError, type SourceView } from '../../../contract/index.ts'
import type { SensoriumNeeds } from '../needs.ts'
import type { SensoriumParts } from '../parts.ts'
import { isComputers, type Source } from './registry.ts'

type Name = `senses.${
  | 'report'
  | 'frames'
  | 'desk'
  | 'sources'
  | 'addSource'
  | 'removeSource'
  | 'listen'
  | 'replay'
  | 'endReplay'}`

/** Someone who has touched nothing for this long is taken to be away. */
const awayAfterSeconds = 120

export function createSourceMethods(
  { events }: SensoriumNeeds,
  parts: SensoriumParts,
): Handlers<Name> {
  const { plexuses, sources, intake, replays, port } = parts
  const changed = ({ person }: Caller) => events.announce(person.id, { type: 'senses.changed' })

  function sourceOf(caller: Caller, named: string | undefined): Source {
    const name = caller.source ?? named
    if (name === undefined)
      throw new CroftError('invalid_input', 'A reading needs a "source": the name of what took it.')
    if (named !== undefined && named !== name)
      throw new CroftError('forbidden', `That token reports as "${name}", and as nothing else.`)
    return sources.outside(caller.person.id, name)
  }

  const viewOf = (source: Source): SourceView => ({
    name: source.name,
    kind: isComputers(source) ? 'computer' : 'outside',
    health: intake.health(source),
    heardAt: source.heardAt === null ? null : new Date(source.heardAt).toISOString(),
    fields: source.fields,
    hasToken: source.tokenHash !== null,
    silentAfterSeconds: source.silentAfterSeconds,
    problem: source.problem,
  })

  return {
    'senses.report'({ source, ...report }, caller) {
      intake.report(sourceOf(caller, source), report)
      return {}
    },

    'senses.frames': ({ source, ...frames }, caller) =>
      intake.frames(sourceOf(caller, source), frames),

    'senses.desk'({ idleSeconds, locked }, { person }) {
      if (!plexuses.hasPresence(person.id)) return { isKept: false }
      const source = sources.ofComputer('desk', person.id)
      const isHere = locked !== true && idleSeconds < awayAfterSeconds
      intake.report(source, { field: 'idle', value: idleSeconds, quality: 1 })
      if (locked !== undefined)
        intake.report(source, { field: 'locked', value: locked, quality: 1 })
      intake.report(source, { field: 'attended', value: isHere, quality: 1 })
      return { isKept: true }
    },

    async 'senses.sources'(_input, { person }) {
      await parts.polling.firstRound()
      return { sources: sources.seenBy(person.id).map(viewOf), listener: port.status() }
    },

    'senses.addSource'({ name, silentAfterSeconds }, caller) {
      const token = sources.issueToken(sources.outside(caller.person.id, name), silentAfterSeconds)
      changed(caller)
      return { name, token }
    },

    'senses.removeSource'({ name }, caller) {
      const key = sources.remove(caller.person.id, name)
      plexuses.changeAll((plexus) => plexus.forget((source) => source === key))
      plexuses.save()
      changed(caller)
      return {}
    },

    async 'senses.listen'({ on }, caller) {
      const urls = await port.set(on)
      changed(caller)
      return { urls }
    },

    'senses.replay': (input, { person }) => replays.start(person.id, input),

    'senses.endReplay'(_input, { person }) {
      replays.end(person.id)
      return {}
    },
  }
}
