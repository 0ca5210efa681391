import { toCroftError } from '../../base/failures.ts'
import { allEnded, createQueue } from '../../base/queue.ts'
import { type Contribution, CroftError } from '../../contract/index.ts'
import { askMember } from './asking.ts'
import { briefFor } from './briefs.ts'
import { localityObstacle, localOnlyAmong, type Member, modelsOf } from './members.ts'
import type { Minutes, StoredCouncil } from './minutes.ts'
import type { CouncilNeeds } from './needs.ts'

export interface Sitting {
  id: string
  /** What is under review, if anything is. */
  material: string | undefined
  signal: AbortSignal
}

/** Takes the running round through its three stages. It throws if they come to no synthesis. */
export async function sit(needs: CouncilNeeds, minutes: Minutes, sitting: Sitting): Promise<void> {
  const { id, material, signal } = sitting
  const paying = createQueue()

  function current(): StoredCouncil {
    signal.throwIfAborted()
    const council = minutes.byId(id)
    if (council) return council
    throw new CroftError('not_found', 'The council was deleted.')
  }

  const inStage = (stage: Contribution['stage'], state: Contribution['state']) =>
    (current().rounds.at(-1)?.contributions ?? []).filter(
      (each) => each.stage === stage && each.state === state,
    )

  /** Settings are read afresh for each contribution. A council that was once local only stays so. */
  async function hear(contribution: Contribution, member: Member): Promise<void> {
    const council = current()
    const spent = { knownCost: 0, isCostKnown: true }
    const onCost = (cost: number | null) => {
      spent.knownCost += cost ?? 0
      spent.isCostKnown &&= cost !== null
    }

    try {
      const caller = needs.people.callerOf(council.personId)
      const localOnly =
        council.localOnly || localOnlyAmong(needs, caller, council.members).length > 0
      if (localOnly && !council.localOnly) minutes.keepLocal(id)
      const obstacle = localOnly && localityObstacle(needs, caller, member)
      if (obstacle) throw obstacle

      const { cap, knownCost, allowUnpriced } = council
      const costCap = cap === null ? undefined : { dollars: cap, spent: knownCost, allowUnpriced }
      const brief = briefFor(council, contribution, material)
      minutes.mark(id, contribution.id, 'running')
      const said = await askMember(needs, {
        caller,
        member,
        brief,
        localOnly,
        costCap,
        signal,
        onCost,
      })
      minutes.mark(id, contribution.id, 'done', said, spent)
    } catch (cause) {
      const error = signal.aborted ? undefined : toCroftError(cause)
      if (error?.code === 'internal') needs.log.failure('asking a member of a council', error)
      minutes.mark(
        id,
        contribution.id,
        error ? 'failed' : 'stopped',
        { error: error?.toJSON() },
        spent,
      )
    }
  }

  /** Under a cap, those that cost money go one at a time, so that each knows what is left. */
  async function inTurn(contribution: Contribution): Promise<void> {
    const { members, cap, personId } = current()
    const member = members.find(({ name }) => name === contribution.member)
    if (!member) throw new Error('a contribution has no member')

    const models = modelsOf(needs, needs.people.callerOf(personId), member)
    const isPaid = models.some(({ price }) => price !== null && price.input + price.output > 0)
    const job = () => hear(contribution, member)
    await (cap !== null && isPaid ? paying.run(job) : job())
  }

  await allEnded(inStage('answer', 'pending').map(inTurn))
  const answered = inStage('answer', 'done').map(({ member }) => member)
  if (answered.length < 2) throw tooFew(answered)

  const critics = inStage('criticism', 'pending')
  for (const absent of critics.filter(({ member }) => !answered.includes(member)))
    minutes.mark(id, absent.id, 'skipped')
  await allEnded(critics.filter(({ member }) => answered.includes(member)).map(inTurn))

  for (const member of answered) {
    minutes.addSynthesis(current(), member)
    await allEnded(inStage('synthesis', 'pending').map(inTurn))
    if (inStage('synthesis', 'done').length > 0) return
  }
  const cause = inStage('synthesis', 'failed').at(-1)?.error
  throw new CroftError(cause?.code ?? 'step_failed', 'No member could write the synthesis.', {
    remedy: cause?.code === 'budget_exceeded' ? cause.remedy : 'Start another round.',
  })
}

function tooFew([only]: string[]): CroftError {
  const who = only === undefined ? 'No member answered' : `Only ${only} answered`
  return new CroftError('step_failed', `${who}, so there is no criticism and no synthesis.`, {
    remedy: 'Mend what the others failed on, and start another round.',
  })
}
