import type { Caller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { type Agent, type AgentStanding, CroftError, isAdult } from '../../contract/index.ts'

/** A guest agent keeps its memory whatever its toggles say, which would undo an adult's rules. */
export function refuseStandingAtBirth({ person }: Caller, standing: AgentStanding): void {
  if (standing === 'guest' && !isAdult(person.role))
    throw new CroftError('forbidden', 'Only adults make guest agents.')
}

/** Call it inside a transaction. */
export function changeStanding(
  { store, events }: Foundation,
  agent: Agent & { id: string },
  standing: AgentStanding,
): void {
  if (standing === agent.standing) return
  if (standing === 'guest' || agent.standing === 'guest') {
    throw new CroftError(
      'invalid_input',
      'An agent is a guest from the start and for good, or never.',
      {
        remedy: "Its vault's name says so, and note ids do not change. Make a new agent.",
      },
    )
  }
  if (agent.household) {
    throw new CroftError(
      'invalid_input',
      `${agent.name} is the household's, so it stays a member.`,
      {
        remedy: 'Make an agent of your own a steward.',
      },
    )
  }

  store.run('UPDATE agents SET standing = ? WHERE id = ?', standing, agent.id)
  // Both ways, and for good: what it was granted, and its own vault, which a steward keeps hidden.
  store.run(
    `DELETE FROM vault_grants
     WHERE agent_id = :id OR vault_id IN (SELECT id FROM vaults WHERE agent_id = :id)`,
    { id: agent.id },
  )
  events.record(null, { type: 'access.changed' })
}
