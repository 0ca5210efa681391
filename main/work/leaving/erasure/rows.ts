import type { Caller } from '../../../base/caller.ts'
import type { Foundation } from '../../../base/foundation.ts'
import type { Store } from '../../../base/store/index.ts'
import type { HouseholdNeeds } from '../../needs.ts'

/** A person whose erasure has begun. No lookup finds them any more. */
export interface Leaver extends Caller {
  /** Nothing of theirs is older than this. */
  since: string
}

export function leaversIn(store: Store): Leaver[] {
  const sql = `SELECT id, coalesce(name, 'a person who left') AS name, role, created_at AS since
               FROM people WHERE leaving ORDER BY rowid`
  return store
    .all<Caller['person'] & { since: string }>(sql)
    .map(({ since, ...person }) => ({ person, since }))
}

export function agentIdsOf(store: Store, personId: string): string[] {
  const sql = 'SELECT id FROM agents WHERE person_id = ?'
  return store.all<{ id: string }>(sql, personId).map(({ id }) => id)
}

/** The moment at which a person is gone. Whatever fails afterwards, they cannot sign in. */
export function markLeaving(needs: HouseholdNeeds, personId: string): void {
  const { store, events } = needs

  store.transaction(() => {
    needs.tokens.revokeAll(personId)
    store.run('UPDATE people SET leaving = 1 WHERE id = ?', personId)
    store.run('DELETE FROM visits WHERE person_id = ?', personId)
    dropQuestions(needs, personId)
    events.record(null, { type: 'people.changed' })
  })
}

/**
 * Drops their actions and inbox items. Stopping a turn, and recovering from a crash, both look up the
 * person of each open one, and would fail on these.
 */
export function dropQuestions({ store, events }: Foundation, personId: string): void {
  store.transaction(() => {
    store.run('DELETE FROM inbox_items WHERE person_id = ?', personId)
    // A child's changes to shared notes wait in an adult's inbox.
    const proposed = "kind = 'proposal' AND subject LIKE ? || '/%'"
    store.run(`DELETE FROM inbox_items WHERE ${proposed}`, personId)
    store.run('DELETE FROM actions WHERE person_id = ?', personId)
    // Adults are shown what a child's or a guest's agents ask.
    events.record(null, { type: 'inbox.changed' })
  })
}

/** The tables whose rows do not go with the person's own, each before those that it points to. */
const withoutCascade = ['actions', 'conversations', 'usage', 'agents', 'providers', 'events']

/** Leaves a row with an id and nothing else, which says that the erasure is not yet finished. */
export function deleteRows(needs: HouseholdNeeds, { person, since }: Leaver): void {
  const { store, events } = needs

  store.transaction(() => {
    detachProviders(needs, person.id)
    needs.door.erasure.forget(person.id)
    for (const table of withoutCascade)
      store.run(`DELETE FROM ${table} WHERE person_id = ?`, person.id)

    store.run('DELETE FROM people WHERE id = ?', person.id)
    const sql = 'INSERT INTO people (id, role, created_at, leaving) VALUES (?, ?, ?, 1)'
    store.run(sql, person.id, person.role, since)

    for (const type of ['people.changed', 'shares.changed', 'agents.changed'] as const)
      events.record(null, { type })
  })
}

/** Another person's agent that used one of their models goes back to the default one. */
function detachProviders({ store }: Foundation, personId: string): void {
  const theirs = '(SELECT id FROM providers WHERE person_id = :personId)'

  for (const column of ['provider_id', 'background_provider_id'])
    store.run(`UPDATE agents SET ${column} = NULL WHERE ${column} IN ${theirs}`, { personId })
  store.run(
    `UPDATE agents SET fallbacks = (
       SELECT json_group_array(value) FROM json_each(fallbacks) WHERE value NOT IN ${theirs})`,
    { personId },
  )
}
