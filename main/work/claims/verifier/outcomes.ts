import type { Store } from '../../../base/store/index.ts'
import type { CheckOutcome, SkipReason, Subject } from '../../../contract/index.ts'

/** By the check's id. */
export type Outcomes = Map<string, CheckOutcome>

export function skipped(reason: SkipReason, detail: string): CheckOutcome {
  return { state: 'skipped', reason, detail }
}

/** An item that could not be checked may be the one that is wrong, so the others do not cover for it. */
const mostInformativeFirst: (SkipReason | CheckOutcome['state'])[] = [
  'denied',
  'unapproved',
  'cannot_run',
  'budget',
  'unknown_version',
  'tree_changed',
  'planned',
  'ran',
  'policy',
  'not_executed',
  'pending',
]

export function moreInformative(first: CheckOutcome, second: CheckOutcome): CheckOutcome {
  const rank = ({ reason, state }: CheckOutcome) => mostInformativeFirst.indexOf(reason ?? state)
  return rank(second) < rank(first) ? second : first
}

/** A subject's checks in one run's pass. With no run, each as it last fared. */
interface Place {
  personId: string
  subject: Subject
  runId: string | null
}

export interface OutcomeRecords {
  /** What is kept for a run also becomes the check's last. */
  keep(place: Place, outcomes: Outcomes): void
  read(place: Place): Outcomes
  /** The checks that were passed over for want of a person's yes, the newest first. */
  awaitingConsent(personId: string): (Place & { checkId: string })[]
}

interface Row {
  checkId: string
  state: CheckOutcome['state']
  reason: SkipReason | null
  detail: string | null
}

const atPlace =
  'person_id = :personId AND subject_kind = :kind AND subject_name = :name AND run_id IS :runId'

const keyOf = ({ personId, subject: { kind, name }, runId }: Place) => ({
  personId,
  kind,
  name,
  runId,
})

export function createOutcomeRecords(store: Store): OutcomeRecords {
  function write(place: Place, checkId: string, outcome: CheckOutcome): void {
    const { state, reason = null, detail = null } = outcome
    const row = { ...keyOf(place), checkId, state, reason, detail }
    store.run(`DELETE FROM check_outcomes WHERE ${atPlace} AND check_id = :checkId`, row)
    store.run(
      `INSERT INTO check_outcomes
         (person_id, subject_kind, subject_name, run_id, check_id, state, reason, detail)
       VALUES (:personId, :kind, :name, :runId, :checkId, :state, :reason, :detail)`,
      row,
    )
  }

  return {
    keep(place, outcomes) {
      store.transaction(() => {
        for (const [checkId, outcome] of outcomes) {
          write(place, checkId, outcome)
          if (place.runId !== null) write({ ...place, runId: null }, checkId, outcome)
        }
      })
    },

    read(place) {
      const rows = store.all<Row>(
        `SELECT check_id AS checkId, state, reason, detail FROM check_outcomes WHERE ${atPlace}`,
        keyOf(place),
      )
      return new Map(
        rows.map(({ checkId, state, reason, detail }) => [
          checkId,
          reason === null ? { state } : skipped(reason, detail ?? ''),
        ]),
      )
    },

    awaitingConsent: (personId) =>
      store
        .all<Subject & { runId: string | null; checkId: string }>(
          `SELECT subject_kind AS kind, subject_name AS name, run_id AS runId, check_id AS checkId
           FROM check_outcomes WHERE person_id = ? AND reason = 'unapproved' ORDER BY rowid DESC`,
          personId,
        )
        .map(({ kind, name, ...rest }) => ({ ...rest, personId, subject: { kind, name } })),
  }
}
