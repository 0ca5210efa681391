import { setImmediate } from 'node:timers/promises'
import type { CheckOutcome, Subject } from '../../../contract/index.ts'
import type { StoredRun } from '../../workflows/index.ts'
import type { ActiveCheck } from '../book/book.ts'
import type { Examine, Sitting } from './examiner.ts'
import { subjectKey } from './ledgers.ts'
import type { VerifierNeeds } from './needs.ts'
import { observationOf } from './observations.ts'
import { moreInformative, type Outcomes, skipped } from './outcomes.ts'
import { createLogReader, type Execution } from './subjects-of-run.ts'

const entriesPerSlice = 200

const unknownVersion = skipped(
  'unknown_version',
  'The run did not record which version it executed.',
)

/** Puts all that a finished run showed to the checks on it. */
export async function verifyRun(
  needs: VerifierNeeds & { examine: Examine },
  run: StoredRun,
  sitting: Sitting,
): Promise<{ subject: Subject; outcomes: Outcomes }[]> {
  const { book, runs, examine } = needs
  const artifacts = runs.artifactsFolder(run)

  async function putTo(check: ActiveCheck, executions: Execution[]): Promise<CheckOutcome> {
    const isExternal = check.type === undefined
    let told = skipped('not_executed', '')
    let hasFired = false

    // An external check has one slot, so its question is about the last item alone.
    for (const execution of isExternal ? executions.toReversed() : executions) {
      await setImmediate()
      const observation = observationOf(run, execution, artifacts)
      const outcome: CheckOutcome = observation
        ? await examine(check, observation, { ...sitting, hasFired })
        : unknownVersion

      told = moreInformative(told, outcome)
      hasFired ||= outcome.state === 'ran'
      if (holdsForTheRest(outcome)) break
    }
    return told
  }

  const results = []
  for (const { subject, executions } of await claimedSubjects(needs, run, sitting.signal)) {
    const outcomes: Outcomes = new Map()
    for (const check of book.checksOn(run.personId, subject)) {
      if (check.runWhen === 'run') outcomes.set(check.id, await putTo(check, executions))
    }
    results.push({ subject, outcomes })
  }
  return results
}

function holdsForTheRest({ state, reason }: CheckOutcome): boolean {
  return state === 'planned' || reason === 'denied' || reason === 'unapproved'
}

async function claimedSubjects({ book, runs }: VerifierNeeds, run: StoredRun, signal: AbortSignal) {
  const claimed = new Map<string, boolean>()
  const reader = createLogReader(run, (subject) => {
    const key = subjectKey(subject)
    if (!claimed.has(key)) claimed.set(key, book.hasClaims(run.personId, subject))
    return claimed.get(key) === true
  })

  let taken = 0
  for (const event of runs.log(run.runId)) {
    reader.take(event)
    if (++taken % entriesPerSlice === 0) await setImmediate()
    signal.throwIfAborted()
  }

  const bySubject = Map.groupBy(reader.executions(), ({ subject }) => subjectKey(subject))
  return [...bySubject.values()].flatMap((executions) => {
    const [first] = executions
    return first ? { subject: first.subject, executions } : []
  })
}
