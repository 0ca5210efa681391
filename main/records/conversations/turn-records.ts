import type { Foundation } from '../../base/foundation.ts'
import type { Failure, TurnOutcome, TurnState } from '../../contract/index.ts'
import type { Thread } from './messages.ts'

export interface Turn extends TurnOutcome {
  id: number
  thread: Thread
  /** How many of its replies have called tools. */
  rounds: number
}

export interface TurnRecords {
  begin(thread: Thread): Turn
  latest(thread: Thread): Turn | undefined
  /** Undefined once its conversation is deleted. */
  byId(id: number): Turn | undefined
  running(): Turn[]
  /** Oldest first. */
  of(thread: Thread): { id: number; at: string }[]
  isFirst(turn: Pick<Turn, 'id' | 'thread'>): boolean
  countRound(turn: Turn): void
  mark(turn: Turn, outcome: TurnOutcome): void
}

interface TurnRow extends Omit<Thread, 'id'> {
  id: number
  threadId: string
  state: TurnState
  rounds: number
  reply: string | null
  error: string | null
}

const selectTurns = `
  SELECT turns.id, conversation_id AS threadId, person_id AS personId, agent_id AS agentId,
         state, rounds, reply, error
  FROM turns JOIN conversations ON conversations.id = conversation_id`

export function createTurnRecords({ store, events, clock }: Foundation): TurnRecords {
  function announce({ id, personId }: Thread, state: TurnState): void {
    events.record(personId, { type: 'turn.changed', conversationId: id, state })
  }

  return {
    begin: (thread) =>
      store.transaction(() => {
        const { id } = store.one<{ id: number }>(
          "INSERT INTO turns (conversation_id, state, started_at) VALUES (?, 'running', ?) RETURNING id",
          thread.id,
          clock.now().toISOString(),
        )
        announce(thread, 'running')
        return { id, thread, state: 'running', rounds: 0 }
      }),

    latest(thread) {
      const sql = `${selectTurns} WHERE conversation_id = ? ORDER BY turns.id DESC LIMIT 1`
      const row = store.get<TurnRow>(sql, thread.id)
      return row && toTurn(row)
    },

    byId(id) {
      const row = store.get<TurnRow>(`${selectTurns} WHERE turns.id = ?`, id)
      return row && toTurn(row)
    },

    running: () => store.all<TurnRow>(`${selectTurns} WHERE state = 'running'`).map(toTurn),

    of: ({ id }) =>
      store.all('SELECT id, started_at AS at FROM turns WHERE conversation_id = ? ORDER BY id', id),

    isFirst: ({ id, thread }) =>
      !store.get('SELECT 1 FROM turns WHERE conversation_id = ? AND id < ?', thread.id, id),

    countRound: ({ id }) => void store.run('UPDATE turns SET rounds = rounds + 1 WHERE id = ?', id),

    mark(turn, { state, reply = null, error }) {
      store.transaction(() => {
        const sql = 'UPDATE turns SET state = ?, reply = ?, error = ? WHERE id = ?'
        store.run(sql, state, reply, error ? JSON.stringify(error) : null, turn.id)
        announce(turn.thread, state)
      })
    },
  }
}

function toTurn({ id, threadId, personId, agentId, state, rounds, reply, error }: TurnRow): Turn {
  return {
    id,
    thread: { id: threadId, personId, agentId },
    state,
    rounds,
    reply: reply ?? undefined,
    error: error === null ? undefined : (JSON.parse(error) as Failure),
  }
}
