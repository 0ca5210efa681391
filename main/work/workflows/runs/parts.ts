import { type Cassettes, createCassettes } from './cassettes.ts'
import { type Consents, createConsents } from './consent.ts'
import { createLogReader, type LogReader } from './log-reader.ts'
import type { RunNeeds } from './needs.ts'
import { createRunRecords, type RunRecords } from './records.ts'
import { createTidying, type Tidying } from './tidying.ts'

/** What launching, driving and reading runs all stand on. */
export interface RunParts extends RunNeeds {
  records: RunRecords
  reader: LogReader
  consent: Consents
  cassettes: Cassettes
  tidying: Tidying
}

export function createRunParts(needs: RunNeeds): RunParts {
  const records = createRunRecords(needs)
  return {
    ...needs,
    records,
    reader: createLogReader(needs),
    consent: createConsents(needs),
    cassettes: createCassettes(needs),
    tidying: createTidying(needs, records),
  }
}
