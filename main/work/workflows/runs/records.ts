import type { Foundation } from '../../../base/foundation.ts'
import type { Failure, Parsed, RunState, Subject } from '../../../contract/index.ts'
import type { Config } from '../definition.ts'
import type { StoredRun } from './runs.ts'
import { portableJson } from './values.ts'

export interface RunRecord extends StoredRun {
  /** The keys of what a person allowed to run while no wall stood. */
  withoutWall: string[] | null
}

export type NewRun = Pick<
  RunRecord,
  | 'runId'
  | 'personId'
  | 'agentId'
  | 'conversationId'
  | 'kind'
  | 'name'
  | 'version'
  | 'cassette'
  | 'isKept'
  | 'startedAt'
> & { config?: Config }

type Filter = Pick<Parsed<'runs.list'>, 'kind' | 'name'> & { agentId?: string; before: number }

export interface RunRecords {
  add(run: NewRun): void
  byId(runId: string): RunRecord | undefined
  /** For a run that is known to be there. */
  get(runId: string): RunRecord
  /** The kept ones, newest first. Checks' runs come only when they are asked for. */
  list(personId: string, filter: Filter, limit: number): RunRecord[]
  /** Those that have not ended, of one person or of all. */
  open(personId?: string): RunRecord[]
  unkeptBefore(moment: string): RunRecord[]
  idsOf(personId: string): Set<string>
  configOf(runId: string): Config
  setState(runId: string, state: RunState, more?: { inboxId?: string; error?: Failure }): RunRecord
  allowWithoutWall(runId: string, keys: string[]): void
  remove(runId: string): void
}

type AsText = 'version' | 'cassette' | 'error' | 'conversationId' | 'inboxId' | 'withoutWall'
type Row = Omit<RunRecord, AsText | 'reached' | 'isKept' | 'launchedBy'> &
  Record<AsText, string | null> & { reached: string; isKept: number; launcher: string }

const selectRuns = `
  SELECT number, id AS runId, person_id AS personId, agent_id AS agentId, kind, name, version,
         conversation_id AS conversationId, cassette, reached, is_kept AS isKept, state, error,
         without_wall AS withoutWall, inbox_id AS inboxId, started_at AS startedAt,
         ended_at AS endedAt,
         coalesce((SELECT name FROM agents WHERE id = agent_id),
                  (SELECT name FROM people WHERE id = person_id), 'You') AS launcher
  FROM runs`

export const hasEnded = (state: RunState): boolean =>
  state === 'done' || state === 'failed' || state === 'cancelled'

export function createRunRecords({ store, events, clock, home }: Foundation): RunRecords {
  const json = portableJson(home)
  const written = (value: unknown) => (value ? json.write(value) : null)
  const get = (runId: string) => toRecord(store.one<Row>(`${selectRuns} WHERE id = ?`, runId))

  function toRecord({
    launcher,
    conversationId,
    inboxId,
    cassette,
    error,
    ...row
  }: Row): RunRecord {
    return {
      ...row,
      version: JSON.parse(row.version ?? 'null') as RunRecord['version'],
      reached: JSON.parse(row.reached) as Subject[],
      withoutWall: JSON.parse(row.withoutWall ?? 'null') as string[] | null,
      isKept: row.isKept === 1,
      launchedBy: { kind: row.agentId === null ? 'person' : 'agent', name: launcher },
      ...(conversationId !== null && { conversationId }),
      ...(inboxId !== null && { inboxId }),
      ...(cassette !== null && { cassette: json.read(cassette) as RunRecord['cassette'] }),
      ...(error !== null && { error: json.read(error) as Failure }),
    }
  }

  return {
    get,

    add({ version, cassette, config, isKept, conversationId = null, ...run }) {
      const reached = version ? [{ kind: run.kind, name: run.name }] : []
      store.run(
        `INSERT INTO runs (id, person_id, agent_id, conversation_id, kind, name, version, cassette,
                           config, reached, is_kept, state, started_at)
         VALUES (:runId, :personId, :agentId, :conversationId, :kind, :name, :version, :cassette,
                 :config, :reached, :isKept, 'running', :startedAt)`,
        {
          ...run,
          conversationId,
          version: written(version),
          cassette: written(cassette),
          config: written(config),
          reached: JSON.stringify(reached),
          isKept: Number(isKept),
        },
      )
    },

    byId(runId) {
      const row = store.get<Row>(`${selectRuns} WHERE id = ?`, runId)
      return row && toRecord(row)
    },

    list: (personId, { kind = null, name = null, agentId = null, before }, limit) =>
      store
        .all<Row>(
          `${selectRuns}
           WHERE person_id = :personId AND number < :before AND is_kept
             ${name === null ? '' : 'AND name = :name'}
             AND (kind = :kind OR (:kind IS NULL AND kind <> 'check'))
             AND (:agentId IS NULL OR agent_id = :agentId)
           ORDER BY number DESC LIMIT :limit`,
          { personId, kind, name, agentId, before, limit },
        )
        .map(toRecord),

    open: (personId) =>
      store
        .all<Row>(
          `${selectRuns} INDEXED BY runs_open
           WHERE ended_at IS NULL AND person_id = coalesce(?, person_id)`,
          personId ?? null,
        )
        .map(toRecord),

    unkeptBefore: (moment) =>
      store.all<Row>(`${selectRuns} WHERE NOT is_kept AND ended_at < ?`, moment).map(toRecord),

    idsOf(personId) {
      const rows = store.all<{ id: string }>('SELECT id FROM runs WHERE person_id = ?', personId)
      return new Set(rows.map(({ id }) => id))
    },

    configOf(runId) {
      const sql = 'SELECT config FROM runs WHERE id = ?'
      return json.read(store.one<{ config: string }>(sql, runId).config) as Config
    },

    setState(runId, state, { inboxId = null, error } = {}) {
      const endedAt = hasEnded(state) ? clock.now().toISOString() : null
      store.run(
        `UPDATE runs SET state = :state, inbox_id = :inboxId, error = :error, ended_at = :endedAt,
           config = iif(:state = 'done', NULL, config)
         WHERE id = :runId`,
        { runId, state, inboxId, error: written(error), endedAt },
      )
      const run = get(runId)
      events.record(run.personId, { type: 'run.changed', runId, state })
      return run
    },

    allowWithoutWall(runId, keys) {
      const all = new Set([...(get(runId).withoutWall ?? []), ...keys])
      store.run('UPDATE runs SET without_wall = ? WHERE id = ?', JSON.stringify([...all]), runId)
    },

    remove: (runId) => void store.run('DELETE FROM runs WHERE id = ?', runId),
  }
}
