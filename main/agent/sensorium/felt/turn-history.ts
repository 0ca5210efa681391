import type { Store } from '../../../base/store/index.ts'
import { isListed } from '../../../records/conversations/index.ts'

/** What an agent's conversations of late tell about it. Each list is newest first. */
export interface TurnHistory {
  pressures(): (number | null)[]
  /** Whether each turn that ran to an end failed. */
  failures(): boolean[]
  /** When each turn began that waits for a person. */
  waitingSince(): string[]
  wasWokenSince(moment: string): boolean
}

/** Only its latest conversations are looked at, so that years of them cost nothing. */
const latest = `(SELECT id FROM conversations WHERE person_id = :personId AND agent_id = :agentId
                 AND ${isListed} ORDER BY updated_at DESC LIMIT 10)`

export function turnHistoryOf(
  store: Store,
  ids: { personId: string; agentId: string },
): TurnHistory {
  return {
    pressures: () =>
      store
        .all<{ pressure: number | null }>(
          `SELECT (SELECT details ->> 'pressure' FROM messages
                   WHERE conversation_id = recent.id
                     AND (role = 'assistant' OR details ->> 'pressure' IS NOT NULL)
                   ORDER BY position DESC LIMIT 1) AS pressure
           FROM ${latest} AS recent
           WHERE EXISTS (SELECT 1 FROM messages WHERE conversation_id = recent.id AND role = 'assistant')`,
          ids,
        )
        .map(({ pressure }) => pressure),

    failures: () =>
      store
        .all<{ state: string }>(
          `SELECT state FROM turns WHERE conversation_id IN ${latest} AND state IN ('done', 'failed')
           ORDER BY id DESC LIMIT 20`,
          ids,
        )
        .map(({ state }) => state === 'failed'),

    waitingSince: () =>
      store
        .all<{ at: string }>(
          `SELECT started_at AS at FROM turns WHERE conversation_id IN ${latest} AND state = 'waiting'`,
          ids,
        )
        .map(({ at }) => at),

    wasWokenSince: (moment) =>
      store.get(
        `SELECT 1 FROM sense_rules WHERE conversation_id IN ${latest} AND acted_at >= :moment`,
        { ...ids, moment },
      ) !== undefined,
  }
}
