import type { Foundation } from '../../../base/foundation.ts'
import { newId } from '../../../base/ids.ts'
import { excerpt, foldCase } from '../../../base/text.ts'
import { CroftError, type Failure, type Skip } from '../../../contract/index.ts'
import type { SecretStorage } from '../../../models/index.ts'
import type { Definition } from './definition.ts'

export interface ListedTool {
  name: string
  description: string
  parameters: Record<string, unknown>
}

export interface Listing {
  tools: ListedTool[]
  leftOut: Skip[]
}

/** What a person chose. A new `revision` names a new entry of secrets, so the two change as one. */
export interface Setup {
  name: string
  definition: Definition
  revision: string
  secretStorage: SecretStorage | null
}

export interface Server extends Setup {
  id: string
  personId: string
  listing: Listing | null
  failure: Failure | null
}

export interface Holding {
  agentId: string
  toolsOff: string[]
}

export interface ServerRecords {
  /** The same objects until something changes. */
  of(personId: string): Server[]
  find(personId: string, nameOrId: string): Server
  holdingsOf(server: Server): Holding[]
  holding(server: Server, agentId: string): Holding | undefined
  insert(personId: string, setup: Setup): string
  /** A new revision forgets what was learned of the old one. */
  update(server: Server, setup: Setup): void
  remove(server: Server): void
  give(server: Pick<Server, 'id' | 'personId'>, holding: Holding): void
  take(server: Server, agentId: string): void
  /** Stores what an attempt to reach it showed, unless the server has been changed since. */
  learn(server: Server, found: { listing?: Listing; failure: Failure | null }): void
}

interface Row extends Pick<Server, 'id' | 'personId' | 'name' | 'secretStorage'> {
  definition: string
  tools: string | null
  failure: string | null
}

export function createServerRecords({ store, events, clock }: Foundation): ServerRecords {
  // Every round of a turn asks for the listings, and they can be large.
  const remembered = new Map<string, Server[]>()

  function of(personId: string): Server[] {
    const sql = `SELECT id, person_id AS personId, name, definition, secret_storage AS secretStorage,
                   tools, failure FROM tool_servers WHERE person_id = ? ORDER BY rowid`
    const servers = remembered.get(personId) ?? store.all<Row>(sql, personId).map(serverOf)
    remembered.set(personId, servers)
    return servers
  }

  function change(personId: string, sql: string, ...parameters: (string | null)[]): void {
    remembered.delete(personId)
    store.transaction(() => {
      store.run(sql, ...parameters)
      events.record(personId, { type: 'toolServers.changed' })
    })
  }

  function holdingsOf({ id }: Server): Holding[] {
    const sql = `SELECT agent_id AS agentId, tools_off AS off FROM tool_server_agents
                 WHERE server_id = ? ORDER BY rowid`
    return store
      .all<{ agentId: string; off: string }>(sql, id)
      .map(({ agentId, off }) => ({ agentId, toolsOff: JSON.parse(off) as string[] }))
  }

  return {
    of,
    holdingsOf,
    holding: (server, agentId) => holdingsOf(server).find((each) => each.agentId === agentId),

    find(personId, nameOrId) {
      const wanted = foldCase(nameOrId.trim())
      const server = of(personId).find(
        ({ id, name }) => id === nameOrId || foldCase(name) === wanted,
      )
      if (server) return server
      throw new CroftError('not_found', `There is no tool server "${excerpt(nameOrId, 80)}".`, {
        remedy: 'Settings and croft tool-servers list show their names.',
      })
    },

    insert(personId, setup) {
      const id = newId()
      const sql = `INSERT INTO tool_servers (id, person_id, name, definition, secret_storage, created_at)
                   VALUES (?, ?, ?, ?, ?, ?)`
      change(personId, sql, id, personId, ...columnsOf(setup), clock.now().toISOString())
      return id
    },

    update({ id, personId, revision }, setup) {
      const forget = setup.revision === revision ? '' : ', tools = NULL, failure = NULL'
      const sql = `UPDATE tool_servers SET name = ?, definition = ?, secret_storage = ?${forget} WHERE id = ?`
      change(personId, sql, ...columnsOf(setup), id)
    },

    remove: ({ id, personId }) => change(personId, 'DELETE FROM tool_servers WHERE id = ?', id),

    give({ id, personId }, { agentId, toolsOff }) {
      const sql = `INSERT INTO tool_server_agents VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET tools_off = excluded.tools_off`
      change(personId, sql, id, agentId, JSON.stringify([...new Set(toolsOff)]))
    },

    take({ id, personId }, agentId) {
      const sql = 'DELETE FROM tool_server_agents WHERE server_id = ? AND agent_id = ?'
      change(personId, sql, id, agentId)
    },

    learn({ id, personId, revision }, found) {
      const current = of(personId).find((each) => each.id === id && each.revision === revision)
      if (!current) return

      const changes = (['listing', 'failure'] as const).filter(
        (part) => found[part] !== undefined && jsonOf(found[part]) !== jsonOf(current[part]),
      )
      if (changes.length === 0) return

      const sql = 'UPDATE tool_servers SET tools = ?, failure = ? WHERE id = ?'
      change(personId, sql, jsonOf(found.listing ?? current.listing), jsonOf(found.failure), id)
    },
  }
}

function jsonOf(value: object | null): string | null {
  return value && JSON.stringify(value)
}

function columnsOf({ name, definition, revision, secretStorage }: Setup): (string | null)[] {
  return [name, JSON.stringify({ definition, revision }), secretStorage]
}

function serverOf({ definition, tools, failure, ...row }: Row): Server {
  return {
    ...row,
    ...(JSON.parse(definition) as Pick<Setup, 'definition' | 'revision'>),
    listing: JSON.parse(tools ?? 'null') as Listing | null,
    failure: JSON.parse(failure ?? 'null') as Failure | null,
  }
}
