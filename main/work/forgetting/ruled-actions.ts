import type { Foundation } from '../../base/foundation.ts'
import type { Failure, Ruling } from '../../contract/index.ts'
import type { Target } from '../../records/vault/index.ts'
import type { Quotations } from './quotations.ts'
import { scrubbedRuling } from './ruling-traces.ts'

/** An action's failure repeats its findings, so it goes with them. */
const heldBack = JSON.stringify({
  code: 'held_back',
  message: 'This was held back over a note that a person has since erased.',
} satisfies Failure)

/** Where a ruling on an action is kept outside any conversation, and how each is rewritten. */
const places = [
  {
    select: 'SELECT id, person_id AS personId, ruling FROM actions WHERE ruling IS NOT NULL',
    updates: [
      `UPDATE actions SET ruling = :ruling, precedents = NULL,
         error = iif(state = 'refused', '${heldBack}', error) WHERE id = :id`,
    ],
  },
  {
    select: `SELECT id, person_id AS personId, card -> 'ruling' AS ruling FROM inbox_items
             WHERE subject NOT LIKE 'reply/%' AND card -> 'ruling' IS NOT NULL`,
    updates: [
      `UPDATE inbox_items SET card = json_set(card, '$.ruling', json(:ruling)) WHERE id = :id`,
    ],
  },
  {
    select: `SELECT json_array(run_id, run_events.number) AS id, person_id AS personId, details -> 'ruling' AS ruling
             FROM run_events JOIN runs ON runs.id = run_id WHERE instr(details, '"ruling":')`,
    updates: [
      `UPDATE run_events SET details = json_replace(details, '$.ruling', json(:ruling))
       WHERE run_id = :id ->> 0 AND number = :id ->> 1`,
      `UPDATE run_events SET details = json_replace(details, '$.error', json('${heldBack}'))
       WHERE run_id = :id ->> 0 AND details ->> '$.error.code' = 'held_back'`,
      `UPDATE runs SET error = '${heldBack}' WHERE id = :id ->> 0 AND error ->> 'code' = 'held_back'`,
    ],
  },
]

export function scrubRuledActions(
  { store, events }: Foundation,
  { vault }: Target,
  quotations: Quotations,
): void {
  for (const { select, updates } of places) {
    for (const { id, personId, ...row } of store.all<Record<'id' | 'personId' | 'ruling', string>>(
      select,
    )) {
      const isKeepers = vault.kind !== 'shared' && personId === vault.personId
      const stored = JSON.parse(row.ruling) as Ruling
      const ruling = JSON.stringify(scrubbedRuling(stored, quotations, isKeepers))
      if (ruling === JSON.stringify(stored)) continue

      for (const update of updates) store.run(update, { id, ruling })
      events.record(personId, { type: 'inbox.changed' })
      events.record(personId, { type: 'actions.changed' })
    }
  }
}
