import type { Foundation } from '../../../base/foundation.ts'
import type { Json, Output, Parsed, RunEvent } from '../../../contract/index.ts'
import { runLimits } from './limits.ts'
import { portableJson } from './values.ts'

/** An entry without its input and output, which may be large. */
export type Heading = Omit<RunEvent, 'input' | 'output'> & { callKey: string | null }

export interface LogReader {
  all(runId: string): Iterable<RunEvent>
  page(input: Parsed<'runs.log'>): Output<'runs.log'>
  headings(runId: string): Iterable<Heading>
  outputAt(runId: string, number: number): Json | undefined
  inputOf(runId: string): Json
  /** Of a run that is done. */
  outputOf(runId: string): Json
  /** The path of the process or outside call that began last, if the log ends there. */
  inFlight(runId: string): string | undefined
}

type Row = Pick<RunEvent, 'number' | 'at' | 'type' | 'path'> & { details: string }
type Values = Record<'input' | 'output', string | null>

const pageEntries = 1000
const columns = 'number, at, type, path, details'
const following = 'FROM run_events WHERE run_id = ? AND number > ? ORDER BY number LIMIT ?'
const last = 'FROM run_events WHERE run_id = ? ORDER BY number DESC LIMIT 1'

export function createLogReader({ store, home }: Foundation): LogReader {
  const json = portableJson(home)

  const unpacked = <Found extends Row>({ details, ...row }: Found) => ({
    ...row,
    ...(json.read(details) as object),
  })

  function toEvent(
    { input, output, ...row }: Row & Values,
    read: (text: string) => Json,
  ): RunEvent {
    return {
      ...unpacked(row),
      ...(input !== null && { input: read(input) }),
      ...(output !== null && { output: read(output) }),
    }
  }

  function shown(row: Row & Values): RunEvent {
    const isCut = (text: string | null) => (text?.length ?? 0) > runLimits.shownCharacters
    const event = toEvent(row, (text) =>
      isCut(text) ? `${json.expand(text).toWellFormed()}…` : json.read(text),
    )
    return isCut(row.input) || isCut(row.output) ? { ...event, shortened: true } : event
  }

  function valuesAt(runId: string, number: number): Values {
    const sql = 'SELECT input, output FROM run_events WHERE run_id = ? AND number = ?'
    return store.one(sql, runId, number)
  }

  function* rows(runId: string): Generator<Row & Pick<Heading, 'callKey'>> {
    for (let after = 0, isFull = true; isFull; after += pageEntries) {
      const sql = `SELECT ${columns}, call_key AS callKey ${following}`
      const page = store.all<Row & Pick<Heading, 'callKey'>>(sql, runId, after, pageEntries)
      yield* page
      isFull = page.length === pageEntries
    }
  }

  return {
    *all(runId) {
      // Values come one entry at a time, as a page of them could fill the memory.
      for (const { callKey: _callKey, ...row } of rows(runId))
        yield toEvent({ ...row, ...valuesAt(runId, row.number) }, (text) => json.read(text))
    },

    *headings(runId) {
      for (const row of rows(runId)) yield unpacked(row)
    },

    page({ runId, after, limit }) {
      const cut = (column: string) =>
        `substr(${column}, 1, ${runLimits.shownCharacters + 1}) AS ${column}`
      const sql = `SELECT ${columns}, ${cut('input')}, ${cut('output')} ${following}`
      const found = store.all<Row & Values>(sql, runId, after, limit + 1)
      return { events: found.slice(0, limit).map(shown), hasMore: found.length > limit }
    },

    outputAt(runId, number) {
      const { output } = valuesAt(runId, number)
      return output === null ? undefined : json.read(output)
    },

    inputOf: (runId) => json.read(valuesAt(runId, 1).input ?? 'null'),
    outputOf: (runId) =>
      json.read(store.one<Values>(`SELECT output ${last}`, runId).output ?? 'null'),

    inFlight(runId) {
      const sql = `SELECT path, has_effect AS hasEffect ${last}`
      const { path, hasEffect } = store.one<{ path: string; hasEffect: number }>(sql, runId)
      return hasEffect ? path : undefined
    },
  }
}
