import type { AgentCaller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Failure, Ruling } from '../../contract/index.ts'
import type { Precedents } from './gating.ts'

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
  /** The program that calls a tool from outside. With neither this nor an origin, it is a method. */
  via?: string
  /** Its turn has been re-grounded already, which is not tried twice. */
  isRegrounded?: boolean
  /** What the gate said of it, unless it simply passed. */
  ruling?: Ruling
  /** Set while it waits for a person. */
  precedents?: Precedents
}

export type EndState = 'ok' | 'failed' | 'refused' | 'interrupted'

export type OpenAttempt = Attempt & { summary: string }

/** The intent and the outcome of every action. Arguments are kept only until it ends. */
export interface ActionRecords {
  open(attempt: Attempt, summary: string, state: 'waiting' | 'running'): void
  end(attempt: Attempt, summary: string, state: EndState, error?: Failure): void
  waiting(id: string): OpenAttempt | undefined
  waitingIn(conversationId: string): OpenAttempt[]
  waitingOutside(caller: AgentCaller): OpenAttempt[]
  running(): OpenAttempt[]
}

interface ActionRow {
  id: string
  personId: string
  agentId: string
  conversationId: string | null
  callId: string | null
  via: string | null
  name: string
  input: string
  summary: string
  ruling: string | null
  precedents: string | null
}

const selectActions = `
  SELECT id, person_id AS personId, agent_id AS agentId, conversation_id AS conversationId,
         call_id AS callId, via, name, input, summary, ruling, precedents
  FROM actions`

export function createActionRecords(
  { store, clock, events }: Foundation,
  callerOf: (personId: string, agentId: string) => AgentCaller,
): ActionRecords {
  function save(
    attempt: Attempt,
    fields: Record<'summary' | 'state' | 'input' | 'error', string | null>,
  ) {
    const { id, caller, name, origin, via = null, precedents } = attempt
    const isWaiting = fields.state === 'waiting'
    // A conversation keeps the rulings on its own calls.
    const ruling = isWaiting || !origin ? attempt.ruling : undefined
    store.run(
      `INSERT INTO actions
       VALUES (:id, :person, :agent, :conversation, :call, :name, :input, :summary, :state, :error, :at,
               :via, :ruling, :precedents)
       ON CONFLICT DO UPDATE SET input = :input, summary = :summary, state = :state, error = :error,
         ruling = :ruling, precedents = :precedents`,
      {
        ...fields,
        id,
        name,
        via,
        ruling: ruling ? JSON.stringify(ruling) : null,
        precedents: isWaiting && precedents ? JSON.stringify(precedents) : null,
        person: caller.person.id,
        agent: caller.agent.id,
        conversation: origin?.conversationId ?? null,
        call: origin?.callId ?? null,
        at: clock.now().toISOString(),
      },
    )
    if (!origin)
      store.afterCommit(() => events.announce(caller.person.id, { type: 'actions.changed' }))
  }

  function select(where: string, ...values: string[]): OpenAttempt[] {
    return store
      .all<ActionRow>(`${selectActions} WHERE ${where}`, ...values)
      .map(({ personId, agentId, conversationId, callId, via, input, ...row }) => ({
        ...row,
        ruling: row.ruling === null ? undefined : (JSON.parse(row.ruling) as Ruling),
        precedents:
          row.precedents === null ? undefined : (JSON.parse(row.precedents) as Precedents),
        via: via ?? undefined,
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
    waitingOutside: ({ person, agent }) =>
      select(
        "state = 'waiting' AND conversation_id IS NULL AND person_id = ? AND agent_id = ?",
        person.id,
        agent.id,
      ),
    running: () => select("state = 'running'"),
  }
}
