import type { Store } from '../../base/store/index.ts'
import type { Cadence } from '../../contract/index.ts'

/** A pass that is owed. The subconscious has a conversation to read, from some place in it. */
export interface Due {
  personId: string
  agentId: string
  cadence: Cadence
  sourceId: string | null
  since: number
  /** How often a crash has cut it off. */
  interruptions: number
}

/** What the cadences owe, and how far off the rest is. It is stored, so it outlasts a restart. */
export interface Agenda {
  /** Counts a turn that a person began, and adds what falls due with it. */
  countTurn(turn: Omit<Due, 'cadence' | 'interruptions'>, pressure: number | undefined): void
  add(due: Due): void
  /** Oldest first. */
  all(): Due[]
  remove(due: Due): void
  turnsUntil(agentId: string): { reflection: number; archivist: number }
  /** Begins a cadence's count again, with so many turns left if that is given. */
  restart(agentId: string, cadence: Cadence, turnsLeft?: number): void
  archived(agentId: string): Set<string>
  setArchived(agentId: string, marks: string[]): void
}

export const periods = { reflection: 25, archivist: 100, afterFailure: 5 }
const pressing = { from: 0.7, fewestTurnsApart: 10 }

interface Counts {
  reflection: number
  archivist: number
}

export function createAgenda(store: Store): Agenda {
  const counted = 'since_reflection AS reflection, since_archivist AS archivist'

  function add(due: Due): void {
    store.run(
      `INSERT INTO cadence_dues (person_id, agent_id, cadence, source_id, since, interruptions)
       SELECT :personId, :agentId, :cadence, :sourceId, :since, :interruptions
       WHERE :sourceId IS NULL OR EXISTS (SELECT 1 FROM conversations WHERE id = :sourceId)
       ON CONFLICT DO UPDATE SET since = min(since, excluded.since)`,
      { ...due },
    )
  }

  function restart(agentId: string, cadence: Cadence, turnsLeft?: number): void {
    if (cadence === 'subconscious') return
    const count = turnsLeft === undefined ? 0 : periods[cadence] - turnsLeft
    store.run(`UPDATE cadence_counts SET since_${cadence} = ? WHERE agent_id = ?`, count, agentId)
  }

  return {
    add,
    restart,

    countTurn: (turn, pressure = 0) =>
      store.unsyncedTransaction(() => {
        const since = store.one<Counts>(
          `INSERT INTO cadence_counts (agent_id, since_reflection, since_archivist) VALUES (?, 1, 1)
           ON CONFLICT DO UPDATE SET since_reflection = since_reflection + 1, since_archivist = since_archivist + 1
           RETURNING ${counted}`,
          turn.agentId,
        )
        add({ ...turn, cadence: 'subconscious', interruptions: 0 })

        // Pressure stays high for a while, and the journal has news after most turns.
        const isPressed = pressure >= pressing.from && since.archivist >= pressing.fewestTurnsApart
        for (const cadence of ['reflection', 'archivist'] as const) {
          if (since[cadence] < periods[cadence] && !(cadence === 'archivist' && isPressed)) continue
          add({ ...turn, cadence, sourceId: null, since: 0, interruptions: 0 })
          restart(turn.agentId, cadence)
        }
      }),

    all: () =>
      store.all<Due>(
        `SELECT person_id AS personId, agent_id AS agentId, cadence, source_id AS sourceId, since, interruptions
         FROM cadence_dues ORDER BY id`,
      ),

    remove({ agentId, cadence, sourceId }) {
      const sql = 'DELETE FROM cadence_dues WHERE agent_id = ? AND cadence = ? AND source_id IS ?'
      store.run(sql, agentId, cadence, sourceId)
    },

    turnsUntil(agentId) {
      const since = store.get<Counts>(
        `SELECT ${counted} FROM cadence_counts WHERE agent_id = ?`,
        agentId,
      )
      return {
        reflection: periods.reflection - (since?.reflection ?? 0),
        archivist: periods.archivist - (since?.archivist ?? 0),
      }
    },

    archived(agentId) {
      const sql = 'SELECT archived FROM cadence_counts WHERE agent_id = ?'
      return new Set(
        JSON.parse(store.get<{ archived: string }>(sql, agentId)?.archived ?? '[]') as string[],
      )
    },

    setArchived(agentId, marks) {
      const sql = `INSERT INTO cadence_counts (agent_id, archived) VALUES (?, ?)
                   ON CONFLICT DO UPDATE SET archived = excluded.archived`
      store.run(sql, agentId, JSON.stringify(marks))
    },
  }
}
