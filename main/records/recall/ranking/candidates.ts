import type { Reader } from '../../../base/store/index.ts'
import type { RecallHit } from '../../../contract/index.ts'
import { knownAs, withNames } from '../scope.ts'
import { among, sourceShift } from '../shelves.ts'
import type { Period } from './periods.ts'

export interface Candidate extends Pick<RecallHit, 'kind' | 'id' | 'revision' | 'title' | 'vault'> {
  serial: number
  source: number
  ordinal: number
  day: number
  text: string
  messageId: string | null
  sourceCharacters: number
  unvalidated: string | null
}

const mostDated = 5000

/** Each of these checks the shelf again, since a source's number may have passed to another. */
export function candidatesAt(reader: Reader, shelves: number[], places: number[]): Candidate[] {
  const on = `source = value >> ${sourceShift} AND ordinal = value & ${2 ** sourceShift - 1}`
  return select(reader, shelves, on, places)
}

export function candidatesBySerial(
  reader: Reader,
  shelves: number[],
  serials: number[],
): Candidate[] {
  return select(reader, shelves, 'serial = value', serials)
}

function select(reader: Reader, shelves: number[], on: string, values: number[]): Candidate[] {
  if (values.length === 0) return []
  return reader.all(
    `SELECT serial, source, ordinal, day, text, message_id AS messageId,
            iif(note_id IS NULL, 'conversation', 'note') AS kind, ${knownAs} AS id, sources.revision,
            coalesce(description, title, 'New conversation') AS title, vaults.name AS vault,
            sources.characters AS sourceCharacters, iif(note_id IS NULL, NULL, vaults.unvalidated) AS unvalidated
     FROM (SELECT value FROM json_each(?)) CROSS JOIN passages ON ${on}
       CROSS JOIN sources ON sources.id = source ${withNames}
     WHERE +sources.shelf IN ${among}`,
    JSON.stringify(values),
    JSON.stringify(shelves),
  )
}

/** Each source with a passage in these periods, and the first such passage. */
export function datedSources(
  reader: Reader,
  shelves: number[],
  periods: Period[],
): Map<number, number> {
  const rows = periods.flatMap(({ from, to }) =>
    reader.all<{ source: number; serial: number }>(
      `SELECT source, serial FROM passages INDEXED BY passages_by_day
       WHERE shelf IN ${among} AND ordinal > 0 AND day BETWEEN ? AND ? LIMIT ${mostDated}`,
      JSON.stringify(shelves),
      from,
      to,
    ),
  )
  return new Map(rows.reverse().map(({ source, serial }) => [source, serial]))
}
