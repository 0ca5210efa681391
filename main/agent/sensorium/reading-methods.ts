import type { Handlers } from '../../base/caller.ts'
import { fieldNames } from '../../contract/index.ts'
import type { SensoriumNeeds } from './needs.ts'
import type { SensoriumParts } from './parts.ts'
import { writeTrace } from './sources/traces.ts'
import { everyField, viewFor, viewOfBelief, viewOfEvidence } from './views.ts'

type Name = `senses.${'read' | 'grip' | 'chronology' | 'evidence' | 'trace'}`

const gaugeFrames = 300
/** A replay's sources are called what its trace calls them. */
const asGiven = (name: string) => name

export function createReadingMethods(
  { clock }: SensoriumNeeds,
  parts: SensoriumParts,
): Handlers<Name> {
  const { plexuses, sources, chronology, replays } = parts
  const namerFor = (personId: string) => (key: string) => sources.nameOf(key, personId)

  return {
    async 'senses.read'({ replay: isReplay, plots }, { person }) {
      if (!isReplay) await parts.polling.firstRound()
      const [now, replay] = [clock.now().getTime(), replays.of(person.id)]

      const fields = everyField((field) => {
        const plexus = isReplay ? replay?.plexus : plexuses.of(person.id, field)
        const view = isReplay
          ? viewOfBelief(plexus?.belief(field), now, asGiven)
          : viewFor(parts, person.id, field, now)
        return plots ? { ...view, plot: [...(plexus?.history(field).plot ?? [])] } : view
      })
      return { fields, replay: replay?.progress ?? null }
    },

    'senses.grip'({ replay }, { person }) {
      const plexus = replay ? replays.of(person.id)?.plexus : plexuses.of(person.id, 'grip')
      const readings = plexus?.history('grip').readings ?? []
      const newest = readings.at(-1)
      const shown = readings.filter(({ source }) => source === newest?.source).slice(-gaugeFrames)
      return {
        frames: shown.map(({ channels = [] }) => channels),
        at: newest ? new Date(newest.at).toISOString() : null,
        ...(plexus?.grip() ?? { state: 'unknown', last: null }),
      }
    },

    'senses.chronology': (input, { person }) => chronology.list(person.id, input),

    'senses.evidence'({ id }, { person }) {
      const { entry, evidence } = chronology.read(person.id, id)
      const nameOf = entry.replay === undefined ? namerFor(person.id) : asGiven
      return { entry, evidence: evidence.map((reading) => viewOfEvidence(reading, nameOf)) }
    },

    'senses.trace'(_input, { person }) {
      const nameOf = namerFor(person.id)
      const readings = fieldNames.flatMap((field) => {
        const plexus = plexuses.of(person.id, field)
        return (plexus?.history(field).readings ?? []).map((reading) => ({
          ...reading,
          source: nameOf(reading.source),
          sensitivity: plexus?.sensitivityOf(reading.source),
        }))
      })
      return { trace: writeTrace(readings) }
    },
  }
}
