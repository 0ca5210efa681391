import type { Caller, Handlers } from '../../base/caller.ts'
import { parseInput } from '../../base/failures.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import { excerpt } from '../../base/text.ts'
import {
  type Council,
  councilLimits,
  CroftError,
  type Input,
  isAdult,
  type MemberChoice,
  methods,
  type Parsed,
} from '../../contract/index.ts'
import { seat } from './members.ts'
import { createMinutes, type NewCouncil, type StoredCouncil } from './minutes.ts'
import type { CouncilNeeds } from './needs.ts'
import { createSittings } from './sittings.ts'
import { readSubject } from './subjects.ts'

export { eraseFromCouncils } from './erasing.ts'

export interface Councils extends Lifecycle {
  handlers: Handlers<`councils.${string}`>
  /**
   * Calls a review council for an adult. With `wait` it resolves when the round has ended, however
   * it ended. It rejects only if the council cannot begin. Pass `localOnly` with a text that comes
   * from a local-only agent.
   */
  review(caller: Caller, order: Input<'councils.review'>): Promise<Council>
}

export function createCouncils(needs: CouncilNeeds): Councils {
  const { store } = needs
  const minutes = createMinutes(needs)
  const sittings = createSittings(needs, minutes)
  const { recover, idle, dismiss, close } = sittings

  async function shown(caller: Caller, id: string, wait?: boolean): Promise<Council> {
    if (wait) await sittings.ended(minutes.find(caller, id).id)
    const { personId: _personId, members, ...council } = minutes.find(caller, id)
    return { ...council, members: members.map(({ name, kind }) => ({ name, kind })) }
  }

  function convene(
    caller: Caller,
    choices: MemberChoice[] | undefined,
    council: Omit<NewCouncil, 'members'>,
    material?: string,
  ): string {
    const seated = seat(needs, caller, choices, council)
    return store.transaction(() => {
      const id = minutes.create(caller, { ...council, ...seated })
      sittings.begin(minutes.find(caller, id), material)
      return id
    })
  }

  async function review(caller: Caller, order: Input<'councils.review'>): Promise<Council> {
    // Other features call this without passing the dispatcher.
    if (caller.agent || !isAdult(caller.person.role))
      throw new CroftError('forbidden', 'Only an adult can call a council.')
    const { members, wait, ...terms } = parseInput(
      methods['councils.review'].input,
      order,
      'councils.review',
    )

    const { title, text, note, personId, localOnly } = await readSubject(
      needs,
      caller,
      terms.subject,
    )
    const about = { title, aboutNote: note, aboutPersonId: personId }
    const council = { ...terms, ...about, localOnly: terms.localOnly || localOnly }
    return shown(caller, convene(caller, members, council, text), wait)
  }

  function atRest(caller: Caller, id: string): StoredCouncil {
    const council = minutes.find(caller, id)
    if (council.state !== 'running') return council
    throw new CroftError('busy', 'That council is still sitting.', {
      remedy: 'Wait for the round to end, or cancel it.',
    })
  }

  async function again({ id, followUp, cap, wait }: Parsed<'councils.again'>, caller: Caller) {
    const { subject } = atRest(caller, id)
    const material = subject && (await readSubject(needs, caller, subject))

    store.transaction(() => {
      const council = atRest(caller, id)
      if (council.rounds.length >= councilLimits.rounds) {
        const message = `That council has had ${councilLimits.rounds} rounds, which is the most.`
        throw new CroftError('too_large', message, { remedy: 'Call a new one.' })
      }
      if (cap !== undefined) minutes.setCap(id, cap)
      if (material?.localOnly) minutes.keepLocal(id)
      sittings.begin(council, material?.text, followUp === '' ? undefined : followUp)
    })
    return shown(caller, id, wait)
  }

  return {
    recover,
    idle,
    dismiss,
    close,
    review,

    handlers: {
      'councils.ask'({ members, wait, cap = null, ...terms }, caller) {
        const council = { ...terms, cap, title: excerpt(terms.question, 80) }
        return shown(caller, convene(caller, members, council), wait)
      },
      'councils.review': (order, caller) => review(caller, order),
      'councils.again': again,
      'councils.list': (page, caller) => minutes.list(caller, page),
      'councils.read': ({ id, wait }, caller) => shown(caller, id, wait),

      'councils.pick'({ id, contribution }, caller) {
        const council = atRest(caller, id)
        const picked = council.rounds.at(-1)?.contributions.find((each) => each.id === contribution)
        if (contribution !== null && (picked?.state !== 'done' || picked.stage === 'criticism')) {
          const message = 'Only a finished answer or synthesis of the last round can be picked.'
          throw new CroftError('invalid_input', message)
        }
        minutes.pick(council, contribution)
        return shown(caller, id)
      },

      async 'councils.cancel'({ id }, caller) {
        await sittings.cancel(minutes.find(caller, id).id)
        return shown(caller, id)
      },

      async 'councils.delete'({ id }, caller) {
        await sittings.cancel(minutes.find(caller, id).id)
        minutes.remove(id)
        return {}
      },
    },
  }
}
