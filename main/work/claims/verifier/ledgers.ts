import type {
  CheckOutcome,
  Claim,
  Ledger,
  LedgerClaim,
  Subject,
  Version,
} from '../../../contract/index.ts'
import type { Catalogue, StoredRun } from '../../workflows/index.ts'
import type { VerifierNeeds } from './needs.ts'
import { type OutcomeRecords, type Outcomes, skipped } from './outcomes.ts'
import type { Passes } from './passes.ts'
import type { Verifier } from './verifier.ts'

type OutcomeOf = (check: Claim['checks'][number]) => CheckOutcome | undefined

const notRunYet = skipped('not_executed', 'It has not been run yet.')
const notInThisRun = skipped('not_executed', 'It was not put to anything that this run executed.')

export function createLedgers(
  { book, library }: VerifierNeeds,
  records: OutcomeRecords,
  passes: Passes,
): Pick<Verifier, 'ledgerOf' | 'entryOf'> {
  function entry(personId: string, subject: Subject, version: Version, outcomeOf: OutcomeOf) {
    const last = records.read({ personId, subject, runId: null })
    const claims = book
      .claimsOn(personId, subject, version)
      .map((claim) => ledgerClaim(claim, (check) => outcomeOf(check) ?? last.get(check.id)))
    return { kind: subject.kind, name: subject.name, version, claims }
  }

  function entryInRun(run: StoredRun, subject: Subject, state: Ledger['state']) {
    const { personId, runId } = run
    const active = activeVersion(library.of(personId), subject)
    if (!active) return []

    const outcomes: Outcomes = records.read({ personId, subject, runId })
    return entry(personId, subject, active, ({ id, runWhen }) => {
      if (runWhen === 'publish') return undefined
      return state === 'settled' ? (outcomes.get(id) ?? notInThisRun) : { state: 'pending' }
    })
  }

  return {
    entryOf: (personId, subject, active, outcomes) =>
      entry(personId, subject, active, ({ id }) => outcomes?.get(id)),

    ledgerOf(run) {
      if (run.kind === 'check') return { state: 'settled', subjects: [] }

      const hasEnded = run.endedAt !== null
      const pass = hasEnded ? passes.stateOf(run.runId) : undefined
      const state = pass?.state ?? (hasEnded ? 'settled' : 'pending')

      const subjects = reachOf(library.of(run.personId), run)
        .filter((subject) => book.hasClaims(run.personId, subject))
        .flatMap((subject) => entryInRun(run, subject, state))
      return { ...pass, state, subjects }
    },
  }
}

export function subjectKey({ kind, name }: Subject): string {
  return `${kind}:${name}`
}

function activeVersion(catalogue: Catalogue, { kind, name }: Subject): Version | undefined {
  return (kind === 'workflow' ? catalogue.workflow(name) : catalogue.customStep(name))?.version
}

/** What a launch can execute, and what it has come to by a name that nobody could foresee. */
function reachOf(catalogue: Catalogue, { kind, name, version, reached }: StoredRun): Subject[] {
  const workflow = kind === 'workflow' ? catalogue.workflow(name, version?.hash) : undefined
  const { workflows, customSteps } = catalogue.closureOf(workflow?.steps ?? [])
  const all = [
    ...reached,
    ...workflows.map((child): Subject => ({ kind: 'workflow', name: child.name })),
    ...customSteps.map((step): Subject => ({ kind: 'step', name: step.name })),
  ]
  return [...new Map(all.map((subject) => [subjectKey(subject), subject])).values()]
}

function ledgerClaim(claim: Claim, outcomeOf: OutcomeOf): LedgerClaim {
  const { id, text, status, assertedOnly, unverified, latest, todos } = claim
  const checks = claim.checks.map((check) => {
    const outcome = outcomeOf(check) ?? notRunYet
    const isAnswered =
      outcome.state === 'planned' && !todos.some(({ checkId }) => checkId === check.id)
    const lastVerify: CheckOutcome = isAnswered ? { state: 'ran' } : outcome
    return { id: check.id, summary: check.summary, lastVerify }
  })
  return { id, text, status, assertedOnly, unverified, latest, todos, checks }
}
