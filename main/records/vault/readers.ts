import type { Store } from '../../base/store/index.ts'
import type { AgentStanding, Role } from '../../contract/index.ts'
import type { Reader } from './visibility.ts'

/** What the rule of visibility needs to know of a caller, as it stands at this moment. */
export function findReader(store: Store, personId: string, agentId?: string): Reader | undefined {
  const personSql = 'SELECT id AS personId, role FROM people WHERE id = ? AND NOT leaving'
  const person = store.get<{ personId: string; role: Role }>(personSql, personId)
  if (!person || agentId === undefined) return person

  const agentSql = 'SELECT id, standing FROM agents WHERE id = ? AND person_id = ?'
  const agent = store.get<{ id: string; standing: AgentStanding }>(agentSql, agentId, personId)
  if (!agent) return undefined

  const granted = store.all<{ id: number }>(
    `SELECT vault_id AS id FROM vault_grants
     JOIN vaults ON vaults.id = vault_id JOIN people ON people.id = vaults.person_id
     WHERE vault_grants.agent_id = ? AND NOT leaving`,
    agentId,
  )
  return { ...person, agent: { ...agent, grantedVaults: granted.map(({ id }) => id) } }
}

export function everyPerson(store: Store): Reader[] {
  return store.all('SELECT id AS personId, role FROM people WHERE NOT leaving')
}

/** The household agent that an agent stands for. */
export function householdLinkOf(
  store: Store,
  agentId: string,
): { name: string; notePath: string; forGuests: number } | undefined {
  return store.get(
    'SELECT name, note_path AS notePath, for_guests AS forGuests FROM household_links WHERE agent_id = ?',
    agentId,
  )
}
