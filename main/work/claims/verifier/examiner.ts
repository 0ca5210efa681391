import type { CheckOutcome } from '../../../contract/index.ts'
import type { ActiveCheck, Observation } from '../book/book.ts'
import type { Budgets } from './budgets.ts'
import { readResult } from './findings.ts'
import { type Instrument, refusalOf, resolveCheck } from './instruments.ts'
import type { VerifierNeeds } from './needs.ts'
import { failedBeforeOutput } from './no-output.ts'
import { skipped } from './outcomes.ts'
import { whyNotFiring } from './policy.ts'
import type { Examination } from './verifier.ts'

export interface Sitting extends Examination {
  signal: AbortSignal
  /** The check has looked at another item of the same run. */
  hasFired?: boolean
}

/** Puts one observation to one check. It rejects when the signal aborts, or the store fails. */
export type Examine = (
  check: ActiveCheck,
  observation: Observation,
  sitting: Sitting,
) => Promise<CheckOutcome>

export function createExaminer(needs: VerifierNeeds, budgets: Budgets): Examine {
  const { book, runs, clock } = needs

  function passedOver(
    check: ActiveCheck,
    observation: Observation,
    { isAsked, hasFired = false }: Sitting,
    instrument?: string,
  ): CheckOutcome | undefined {
    const newest = check.policy === 'on_change' ? book.newestOf(check, observation) : undefined
    const now = clock.now().getTime()
    const why = whyNotFiring(check, observation, { isAsked, hasFired, instrument, newest, now })
    return why === undefined ? undefined : skipped('policy', why)
  }

  function overBudget(check: ActiveCheck, observation: Observation, { closure }: Instrument) {
    const isPaid = closure.reachesModel || budgets.hasCostMoney(check.id)
    const why = isPaid ? budgets.exhausted(observation) : undefined
    return why === undefined ? undefined : skipped('budget', why)
  }

  function askPerson(check: ActiveCheck, observation: Observation): CheckOutcome {
    book.openTodo(check, observation)
    return { state: 'planned' }
  }

  function refutedByFailure(check: ActiveCheck, observation: Observation, { hash }: Instrument) {
    const content = failedBeforeOutput(check.config ?? {}, observation.seen)
    if (content === undefined) return undefined

    book.record(check, observation, {
      supports: false,
      basis: 'observed',
      content,
      instrument: hash,
    })
    return { state: 'ran' } as const
  }

  async function measure(
    check: ActiveCheck,
    observation: Observation,
    { step, rights, closure, hash }: Instrument,
    { project, stillHolds, signal }: Sitting,
  ): Promise<CheckOutcome> {
    const result = await runs.runCheck({
      rights,
      step,
      summary: check.summary,
      subject: observation.seen,
      ofRunId: observation.runId ?? undefined,
      project,
      keep: project !== undefined,
      signal,
    })
    if (result.cost !== undefined) budgets.charge(check.id, observation, result.cost)

    // Agents read evidence, and a sealed grader's command may hold the answer.
    const reading = readResult(closure.sealed ? { ...result, input: undefined } : result)
    if ('cannotRun' in reading) {
      signal.throwIfAborted()
      return skipped('cannot_run', reading.cannotRun)
    }
    if (stillHolds && !(await stillHolds())) {
      return skipped('tree_changed', 'Files changed while it ran.')
    }

    const basis = closure.reachesModel || result.askedModel ? 'asserted' : 'observed'
    const shownBy = project === undefined ? undefined : (result.runId ?? undefined)
    book.record(check, observation, { ...reading, basis, instrument: hash, runId: shownBy })
    return { state: 'ran' }
  }

  return async (check, observation, sitting) => {
    sitting.signal.throwIfAborted()
    const { type } = check
    if (book.hasSeen(check, observation)) return { state: type === undefined ? 'planned' : 'ran' }
    if (type === undefined) {
      return passedOver(check, observation, sitting) ?? askPerson(check, observation)
    }

    const instrument = resolveCheck(needs, observation.personId, { ...check, type })
    if ('state' in instrument) return instrument

    return (
      passedOver(check, observation, sitting, instrument.hash) ??
      refusalOf(needs, check, instrument) ??
      refutedByFailure(check, observation, instrument) ??
      overBudget(check, observation, instrument) ??
      (await measure(check, observation, instrument, sitting))
    )
  }
}
