import type { AgentCaller, Caller, Handlers } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { pageOf, readCursor } from '../../base/pages.ts'
import type { ActionEntry, Failure, Ruling } from '../../contract/index.ts'

type ActivityRow = Omit<ActionEntry, 'agent' | 'error' | 'ruling'> & {
  number: number
  error: string | null
  ruling: string | null
}

/** A conversation shows its own actions. These are the others: from MCP clients, hooks and tokens. */
export function createActivity(
  { store }: Foundation,
  narrow: (caller: Caller, agent: string) => AgentCaller,
): Handlers<'actions.list'> {
  return {
    'actions.list'({ agent: name, limit, cursor }, caller) {
      const { person, agent } = narrow(caller, name)
      const found = store.all<ActivityRow>(
        `SELECT rowid AS number, id, coalesce(via, 'command line') AS via, summary, state, error,
                ruling, created_at AS at
         FROM actions
         WHERE person_id = ? AND agent_id = ? AND conversation_id IS NULL AND rowid < ?
         ORDER BY rowid DESC LIMIT ?`,
        person.id,
        agent.id,
        Number(readCursor(cursor) ?? Number.MAX_SAFE_INTEGER),
        limit + 1,
      )
      const { rows, next } = pageOf(found, limit, ({ number }) => number)
      const actions = rows.map(({ number: _number, error, ruling, ...row }) => ({
        ...row,
        agent: agent.name,
        error: error === null ? undefined : (JSON.parse(error) as Failure),
        ruling: ruling === null ? undefined : (JSON.parse(ruling) as Ruling),
      }))
      return { actions, next }
    },
  }
}
