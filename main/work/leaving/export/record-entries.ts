import type { Reader } from '../../../base/store/index.ts'
import { type Entry, entryOf } from './archive.ts'

const agentName = '(SELECT name FROM agents WHERE agents.id = agent_id)'

/** Columns are named one by one, so that a new one is not exported before someone has thought of it. */
const records = {
  usage: {
    table: 'usage',
    fields: `'day', day, 'agent', ${agentName}, 'model', model, 'purpose', purpose,
             'inputTokens', input_tokens, 'outputTokens', output_tokens, 'cost', cost,
             'estimated', json(iif(estimated, 'true', 'false'))`,
  },
  inbox: {
    table: 'inbox_items',
    fields: `'at', created_at, 'kind', kind, 'state', state, 'card', json(card), 'answer', answer,
             'note', note`,
  },
  actions: {
    table: 'actions',
    fields: `'at', created_at, 'agent', ${agentName}, 'conversation', conversation_id, 'via', via,
             'name', name, 'summary', summary, 'state', state, 'error', json(error)`,
  },
  drafts: { table: 'drafts', fields: `'key', key, 'text', text` },
  tasks: {
    table: 'tasks',
    fields: `'at', started_at, 'agent', ${agentName}, 'command', command, 'state', state,
             'ending', ending, 'output', output`,
  },
}

const rowsPerFile = 5000

/** JSON Lines, in numbered files, so that years of rows need not fit in memory. */
export function* recordEntries(reader: Reader, personId: string): Generator<Entry> {
  for (const [name, { table, fields }] of Object.entries(records)) {
    const sql = `SELECT rowid AS place, json_object(${fields}) AS line FROM ${table}
                 WHERE +person_id = :personId AND rowid > :after
                 ORDER BY rowid LIMIT ${rowsPerFile}`

    for (let [number, after] = [1, 0]; ; number++) {
      const rows = reader.all<{ place: number; line: string }>(sql, { personId, after })
      const last = rows.at(-1)
      if (!last) break
      yield entryOf(`records/${name}-${number}.jsonl`, rows.map(({ line }) => `${line}\n`).join(''))
      after = last.place
    }
  }
}
