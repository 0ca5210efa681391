import { sha256 } from '../../../base/ids.ts'
import { type CheckOutcome, CroftError, describeFailure } from '../../../contract/index.ts'
import {
  byAgents,
  type Closure,
  type ConsentItem,
  piecesOf,
  type Rights,
  type Step,
} from '../../workflows/index.ts'
import type { ActiveCheck } from '../book/book.ts'
import { consentItemOf, objectionToAgentsCheck } from '../book/index.ts'
import type { VerifierNeeds } from './needs.ts'
import { skipped } from './outcomes.ts'

/** A check as it resolves at this moment. */
export interface Instrument {
  step: Step
  closure: Closure
  rights: Rights
  /** Changes with any workflow or custom step that the check reaches. */
  hash: string
}

type StepCheck = ActiveCheck & { type: string }

/** Skipped as `cannot_run` where a step that it names is gone, or no longer takes its config. */
export function resolveCheck(
  { library, people, callerOf }: VerifierNeeds,
  personId: string,
  { type, config = {}, agentId }: StepCheck,
): Instrument | CheckOutcome {
  try {
    const catalogue = library.of(personId)
    const step = catalogue.loneStep(type, config, ['subject'])
    const closure = catalogue.closureOf([step])
    const rights =
      agentId === null
        ? { caller: people.callerOf(personId), isAgentsOwn: false }
        : { caller: callerOf(personId, agentId), isAgentsOwn: true }
    return { step, closure, rights, hash: hashOf(closure) }
  } catch (error) {
    if (error instanceof CroftError) return skipped('cannot_run', describeFailure(error))
    throw error
  }
}

/** Undefined where it may run. Where a yes is all that it lacks, the person is asked. */
export function refusalOf(
  needs: VerifierNeeds,
  check: ActiveCheck,
  instrument: Instrument,
): CheckOutcome | undefined {
  const objection = check.agentId === null ? undefined : objectionToAgentsCheck(instrument.closure)
  if (objection !== undefined) return skipped('denied', objection)

  const missing = unapprovedIn(needs, check, instrument)
  if (missing.length === 0) return undefined
  needs.runs.consent.ask(instrument.rights.caller.person.id, missing)
  return skipped('unapproved', "It is an agent's work, and waits for a yes in the inbox.")
}

/** What in a check an agent wrote, and its person has not allowed yet. */
export function unapprovedIn(
  { runs }: VerifierNeeds,
  check: ActiveCheck,
  { closure, rights }: Instrument,
): ConsentItem[] {
  const own = consentItemOf(check)
  const pieces = byAgents(piecesOf({ closure }))
  // To replace a step that a person's check calls is to edit that check.
  const items = own ? [own, ...pieces] : pieces.map((piece) => ({ ...piece, isAlwaysAsked: true }))
  return runs.consent.missing(rights.caller.person.id, items)
}

function hashOf({ workflows, customSteps }: Closure): string {
  const versions = [...workflows, ...customSteps].map(({ name, version }) => name + version.hash)
  return sha256(versions.sort().join('\n'))
}
