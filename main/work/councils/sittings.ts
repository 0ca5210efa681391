import { toCroftError } from '../../base/failures.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import { councilLimits, CroftError } from '../../contract/index.ts'
import type { Thread } from '../../records/conversations/index.ts'
import { via } from './asking.ts'
import type { Minutes, StoredCouncil } from './minutes.ts'
import type { CouncilNeeds } from './needs.ts'
import { sit } from './sitting.ts'

/** The rounds that this process is running. */
export interface Sittings extends Required<
  Pick<Lifecycle, 'recover' | 'idle' | 'dismiss' | 'close'>
> {
  /** Stores the next round, in the caller's transaction, and runs it once that commits. */
  begin(council: StoredCouncil, material: string | undefined, followUp?: string): void
  ended(id: string): Promise<void>
  cancel(id: string): Promise<void>
}

interface UnderWay {
  personId: string
  stop: AbortController
  ended: Promise<void>
}

const interruption = () =>
  new CroftError('interrupted', 'Croft stopped before this round had finished.', {
    remedy: 'What was finished is kept. Start another round.',
  })

export function createSittings(needs: CouncilNeeds, minutes: Minutes): Sittings {
  const { store, log, conversations } = needs
  const underWay = new Map<string, UnderWay>()
  const closing = new AbortController()

  async function run(id: string, material: string | undefined, stop: AbortSignal): Promise<void> {
    try {
      await sit(needs, minutes, { id, material, signal: AbortSignal.any([stop, closing.signal]) })
      minutes.endRound(id, 'done')
    } catch (cause) {
      if (stop.aborted) minutes.endRound(id, 'cancelled')
      else if (closing.signal.aborted) minutes.endRound(id, 'interrupted', interruption().toJSON())
      else fail(id, toCroftError(cause))
    }
  }

  function fail(id: string, error: CroftError): void {
    if (error.code === 'internal') log.failure('holding a council', error)
    minutes.endRound(id, 'failed', error.toJSON())
  }

  async function stopAll(sittings: UnderWay[]): Promise<void> {
    for (const { stop } of sittings) stop.abort()
    await Promise.all(sittings.map(({ ended }) => ended))
  }

  const sittingsOf = (personId: string) =>
    [...underWay.values()].filter((each) => each.personId === personId)

  async function idle(): Promise<void> {
    await Promise.all([...underWay.values()].map(({ ended }) => ended))
  }

  return {
    begin(council, material, followUp) {
      const { id, personId } = council
      if (sittingsOf(personId).length >= councilLimits.sittingAtOnce) {
        const message = `${councilLimits.sittingAtOnce} of your councils are sitting, which is the most.`
        throw new CroftError('busy', message, { remedy: 'Wait for one, or cancel it.' })
      }

      minutes.beginRound(council, followUp)
      store.afterCommit(() => {
        const stop = new AbortController()
        const ended = run(id, material, stop.signal)
          .catch((error: unknown) => log.failure('storing the end of a council', error))
          .finally(() => underWay.delete(id))
        underWay.set(id, { personId, stop, ended })
      })
    },

    ended: async (id) => underWay.get(id)?.ended,
    cancel: (id) => stopAll([underWay.get(id) ?? []].flat()),
    dismiss: (personId) => stopAll(sittingsOf(personId)),
    idle,

    /** Nothing is asked again unbidden, since it may cost money. */
    recover() {
      for (const id of minutes.running())
        minutes.endRound(id, 'interrupted', interruption().toJSON())

      const left = store.all<Thread>(
        `SELECT id, person_id AS personId, agent_id AS agentId
         FROM errands JOIN conversations ON id = conversation_id WHERE terms ->> 'via' = ?`,
        via,
      )
      for (const thread of left) conversations.remove(thread)
    },

    close() {
      closing.abort()
      return idle()
    },
  }
}
