import type { AgentCaller, Caller, Handlers } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { newId } from '../../base/ids.ts'
import { excerpt } from '../../base/text.ts'
import { CroftError, type Grant } from '../../contract/index.ts'
import type { GrantOffer, Rule } from './grant-rules.ts'

/** The wider yeses that people have given. One spares a question, and never opens a fence. */
export interface Grants {
  handlers: Handlers<`grants.${string}`>
  rulesFor(caller: AgentCaller, conversationId: string | undefined): Rule[]
  give(caller: AgentCaller, conversationId: string | undefined, offer: GrantOffer): void
  /** For a tool server that is gone, or is no longer the one that was trusted. */
  forgetServer(personId: string, serverId: string): void
}

type GrantRow = Omit<Grant, 'conversationId'> & { conversationId: string | null }

export function createGrants(
  { store, events, clock }: Foundation,
  narrow: (caller: Caller, agent: string) => AgentCaller,
): Grants {
  return {
    rulesFor: ({ person, agent }, conversationId) =>
      store
        .all<{ rule: string }>(
          `SELECT rule FROM grants
           WHERE person_id = ? AND agent_id = ? AND (conversation_id IS NULL OR conversation_id = ?)`,
          person.id,
          agent.id,
          conversationId ?? null,
        )
        .map(({ rule }) => JSON.parse(rule) as Rule),

    give({ person, agent }, conversationId, { rule, scope, lasts }) {
      const within = lasts === 'conversation' ? conversationId : null
      if (within === undefined)
        throw new Error('a grant for one conversation was given outside any')

      store.run(
        'INSERT INTO grants VALUES (?, ?, ?, ?, ?, ?, ?)',
        newId(),
        person.id,
        agent.id,
        within,
        JSON.stringify(rule),
        scope,
        clock.now().toISOString(),
      )
      events.record(person.id, { type: 'grants.changed' })
    },

    forgetServer: (personId, serverId) =>
      store.transaction(() => {
        if (store.run("DELETE FROM grants WHERE rule ->> 'serverId' = ?", serverId) > 0)
          events.record(personId, { type: 'grants.changed' })
      }),

    handlers: {
      'grants.list'({ agent }, caller) {
        const rows = store.all<GrantRow>(
          `SELECT grants.id, agents.name AS agent, scope, conversation_id AS conversationId,
                  grants.created_at AS at
           FROM grants JOIN agents ON agents.id = agent_id
           WHERE grants.person_id = :person AND (:agent IS NULL OR agent_id = :agent)
           ORDER BY grants.rowid DESC`,
          {
            person: caller.person.id,
            agent: agent === undefined ? null : narrow(caller, agent).agent.id,
          },
        )
        return {
          grants: rows.map((row) => ({ ...row, conversationId: row.conversationId ?? undefined })),
        }
      },

      'grants.revoke': ({ id }, { person }) =>
        store.transaction(() => {
          if (store.run('DELETE FROM grants WHERE id = ? AND person_id = ?', id, person.id) === 0) {
            throw new CroftError('not_found', `There is no grant "${excerpt(id, 40)}".`)
          }
          events.record(person.id, { type: 'grants.changed' })
          return {}
        }),
    },
  }
}
