import type { AgentCaller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Failure } from '../../contract/index.ts'

/** The tool call that an action answers. */
export interface Origin {
  conversationId: string
  callId: string
}

export interface Attempt {
  id: string
  caller: AgentCaller
  name: string
  input: unknown
  origin: Origin | undefined
}

export type EndState = 'ok' | 'failed' | 'refused' | 'interrupted'

export type OpenAttempt = Attempt & { summary: string }

/** The intent and the outcome of every action. Arguments are kept only until it ends. */
export interface ActionRecords {
  open(attempt: Attempt, summary: string, state: 'waiting' | 'running'): void
  end(attempt: Attempt, summary: string, state: EndState, error?: Failure): void
  waiting(id: string): OpenAttempt | undefined
  waitingIn(conversationId: string): OpenAttempt[]
  running(): OpenAttempt[]
}

interface ActionRow {
  id: string
  personId: string
  agentId: string
  conversationId: string | null
  callId: string | null
  name: string
  input: string
  summary: string
}

const selectActions = `
  SELECT id, person_id AS personId, agent_id AS agentId, conversation_id AS conversationId,
         call_id AS callId, name, input, summary
  FROM actions`

export function createActionRecords(
  { store, clock }: Foundation,
  callerOf: (personId: string, agentId: string) => AgentCaller,
): ActionRecords {
  function save(
    attempt: Attempt,
    fields: Record<'summary' | 'state' | 'input' | 'error', string | null>,
  ) {
    const { id, caller, name, origin } = attempt
    store.run(
      `INSERT INTO actions
       VALUES (:id, :person, :agent, :conversation, :call, :name, :input, :summary, :state, :error, :at, NULL)
       ON CONFLICT DO UPDATE SET input = :input, summary = :summary, state = :state, error = :error`,
      {
        ...fields,
        id,
        name,
        person: caller.person.id,
        agent: caller.agent.id,
        conversation: origin?.conversationId ?? null,
        call: origin?.callId ?? null,
        at: clock.now().toISOString(),
      },
    )
  }

  function select(where: string, ...values: string[]): OpenAttempt[] {
    return store
      .all<ActionRow>(`${selectActions} WHERE ${where}`, ...values)
      .map(({ personId, agentId, conversationId, callId, input, ...row }) => ({
        ...row,
        caller: callerOf(personId, agentId),
        input: JSON.parse(input) as unknown,
        origin: conversationId === null || callId === null ? undefined : { conversationId, callId },
      }))
  }

  return {
    open: (attempt, summary, state) =>
      save(attempt, { summary, state, input: JSON.stringify(attempt.input), error: null }),
    end: (attempt, summary, state, error) =>
      save(attempt, { summary, state, input: null, error: error ? JSON.stringify(error) : null }),
    waiting: (id) => select("state = 'waiting' AND id = ?", id)[0],
    waitingIn: (id) => select("state = 'waiting' AND conversation_id = ?", id),
    running: () => select("state = 'running'"),
  }
}
