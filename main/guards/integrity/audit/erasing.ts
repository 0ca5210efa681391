import type { Foundation } from '../../../base/foundation.ts'
import { appendEntry } from './appending.ts'

/** Erases the words of these entries, within the caller's transaction, and logs that it did. */
export function eraseAuditWords(needs: Foundation, numbers: number[]): void {
  const { store, events } = needs
  const people = new Set<string>()

  for (const about of numbers) {
    const erased = store.get<{ personId: string; agentId: string | null }>(
      `UPDATE audit_entries SET words = NULL WHERE number = ? AND words IS NOT NULL
       RETURNING person_id AS personId, agent_id AS agentId`,
      about,
    )
    if (!erased) continue

    const { personId, agentId } = erased
    const words = { summary: 'Words erased with a note' }
    appendEntry(needs, {
      type: 'erasure',
      personId,
      agentId: agentId ?? undefined,
      about,
      facts: {},
      words,
    })
    people.add(personId)
  }
  for (const personId of people) {
    events.record(personId, { type: 'gate.changed' })
    store.afterCommit(() => events.announce(personId, { type: 'audit.changed' }))
  }
}
