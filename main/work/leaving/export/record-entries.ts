import type { Reader } from '../../../base/store/index.ts'
import { type Entry, entryOf } from '../../../base/archives/index.ts'

const agentName = '(SELECT name FROM agents WHERE agents.id = agent_id)'

interface RecordKind {
  table: string
  /** Leads from the table to one that has `person_id`. */
  joined?: string
  fields: string
}

const throughLine = 'JOIN claim_lines ON claim_lines.number = line'

/** Columns are named one by one, so that a new one is not exported before someone has thought of it. */
const records: Record<string, RecordKind> = {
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
             'name', name, 'summary', summary, 'state', state, 'error', json(error),
             'ruling', json(ruling)`,
  },
  audit: {
    table: 'audit_entries',
    fields: `'at', at, 'id', number, 'type', type, 'agent', ${agentName}, 'about', about,
             'conversation', conversation_id, 'kind', kind, 'verdict', verdict, 'drift', drift,
             'facts', json_remove(facts, '$.salt'),
             'words', json_remove(words, '$.salt', '$.fingerprints')`,
  },
  'false-alarms': {
    table: 'false_alarms',
    fields: `'at', at, 'entry', entry, 'finding', position`,
  },
  packs: {
    table: 'packs',
    fields: `'id', id, 'agent', ${agentName}, 'heading', json(heading), 'signature', signature,
             'parts', (SELECT json_group_array(json(part) ORDER BY position)
                       FROM pack_parts WHERE pack_id = packs.id)`,
  },
  pools: {
    table: 'pools',
    fields: `'name', name, 'purpose', purpose, 'ownMemory', json(iif(own_memory, 'true', 'false')),
             'agents', (SELECT json_group_array(json_object('agent', ${agentName}, 'as', part))
                        FROM pool_agents WHERE pool_id = pools.id)`,
  },
  councils: {
    table: 'councils',
    fields: `'at', created_at, 'id', id, 'title', title, 'question', question,
             'subject', json(subject), 'cap', cap,
             'rounds', (SELECT json_group_array(json_object(
               'number', number, 'followUp', follow_up, 'state', state, 'picked', picked))
               FROM council_rounds WHERE council_id = councils.id),
             'contributions', (SELECT json_group_array(json_patch(json_object(
               'id', given.id, 'round', round, 'stage', stage, 'member', member, 'state', state,
               'cost', iif(is_cost_known, known_cost, NULL)), said))
               FROM council_contributions AS given WHERE council_id = councils.id)`,
  },
  changes: {
    table: 'changes',
    fields: `'at', created_at, 'id', id, 'title', title, 'agent', ${agentName}, 'ending', ending,
             'project', (SELECT name FROM projects WHERE projects.id = project_id),
             'delivery', json(delivery),
             'stages', (SELECT json_group_array(json(mark)) FROM change_marks WHERE change_id = id)`,
  },
  'change-packets': {
    table: 'change_packets',
    joined: 'JOIN changes ON changes.id = change_id',
    fields: `'change', change_id, 'packet', json(packet), 'text', markdown`,
  },
  'change-results': {
    table: 'change_results',
    joined: 'JOIN changes ON changes.id = change_id',
    fields: `'change', change_id, 'result', json(result), 'report', report`,
  },
  chronology: {
    table: 'sense_chronology',
    fields: `'at', at, 'entry', json(entry), 'evidence', json((
               SELECT json_group_array(json(iif(
                 instr(value ->> 'source', person_id) OR value ->> 'source' LIKE 'computer/%',
                 value, json_remove(value, '$.source'))))
               FROM json_each(evidence)))`,
  },
  'sense-rules': {
    table: 'sense_rules',
    fields: `'id', id, 'rule', json(rule), 'actedAt', acted_at`,
  },
  schedules: {
    table: 'schedules',
    fields: `'id', id, 'kind', kind, 'name', name, 'prompt', prompt, 'agent', ${agentName},
             'to', (SELECT name FROM people WHERE people.id = recipient_id),
             'timing', json(timing), 'timeZone', time_zone, 'state', state, 'nextAt', next_at`,
  },
  'schedule-runs': {
    table: 'schedule_runs',
    joined: 'JOIN schedules ON schedules.id = schedule_id',
    fields: `'at', at, 'schedule', schedule_id, 'dueAt', due_at, 'state', schedule_runs.state,
             'conversation', schedule_runs.conversation_id`,
  },
  notices: { table: 'notices', fields: `'at', at, 'from', sender, 'text', text, 'state', state` },
  drafts: { table: 'drafts', fields: `'key', key, 'text', text` },
  tasks: {
    table: 'tasks',
    fields: `'at', started_at, 'agent', ${agentName}, 'command', command, 'state', state,
             'ending', ending, 'output', output`,
  },
  definitions: {
    table: 'definition_versions',
    joined: 'JOIN definitions ON definitions.id = definition_id',
    fields: `'at', published_at, 'kind', kind, 'name', name, 'version', number, 'hash', hash,
             'agent', ${agentName}, 'text', text`,
  },
  runs: {
    table: 'runs',
    fields: `'at', started_at, 'id', id, 'kind', kind, 'name', name, 'version', json(version),
             'agent', ${agentName}, 'state', state, 'error', json(error), 'endedAt', ended_at`,
  },
  'run-logs': {
    table: 'run_events',
    joined: 'CROSS JOIN runs ON runs.id = run_id',
    fields: `'at', at, 'run', run_id, 'type', type, 'path', path, 'details', json(details),
             'input', json(input), 'output', json(output)`,
  },
  claims: {
    table: 'claims',
    joined: throughLine,
    fields: `'at', created_at, 'id', id, 'line', line, 'text', text, 'agent', ${agentName},
             'endedAt', ended_at, 'successor', successor_id`,
  },
  'claim-subjects': {
    table: 'claim_attachments',
    fields: `'line', line, 'kind', subject_kind, 'name', subject_name, 'detachedAt', ended_at`,
  },
  checks: {
    table: 'checks',
    joined: throughLine,
    fields: `'at', created_at, 'id', id, 'line', line, 'check', json(spec), 'agent', ${agentName},
             'endedAt', ended_at, 'successor', successor_id`,
  },
  evidence: {
    table: 'evidence',
    joined: `CROSS JOIN evidence_sources ON evidence_sources.number = source
             JOIN claims ON claims.id = claim_id ${throughLine}`,
    fields: `'at', strftime('%FT%H:%M:%fZ', at / 1000.0, 'unixepoch'), 'id', evidence.id,
             'claim', claim_id, 'check', check_id, 'kind', subject_kind, 'name', subject_name,
             'version', version_hash, 'run', run_id, 'path', path, 'basis', basis,
             'supports', json(iif(supports, 'true', 'false')), 'content', content`,
  },
}

const rowsPerFile = 5000
const charactersPerFile = 16_000_000

interface Row {
  place: number
  entry: string
}

/** A single entry of a run's log can be megabytes long. */
function fileOf(all: Iterable<Row>): Row[] {
  const rows: Row[] = []
  let characters = 0
  for (const row of all) {
    rows.push(row)
    characters += row.entry.length
    if (characters > charactersPerFile) break
  }
  return rows
}

/** JSON Lines, in numbered files, so that years of rows need not fit in memory. */
export function* recordEntries(reader: Reader, personId: string): Generator<Entry> {
  for (const [name, { table, joined = '', fields }] of Object.entries(records)) {
    const sql = `SELECT ${table}.rowid AS place, json_object(${fields}) AS entry
                 FROM ${table} ${joined}
                 WHERE +person_id = :personId AND ${table}.rowid > :after
                 ORDER BY ${table}.rowid LIMIT ${rowsPerFile}`

    for (let [number, after] = [1, 0]; ; number++) {
      const rows = fileOf(reader.each<Row>(sql, { personId, after }))
      const last = rows.at(-1)
      if (!last) break
      yield entryOf(
        `records/${name}-${number}.jsonl`,
        rows.map(({ entry }) => `${entry}\n`).join(''),
      )
      after = last.place
    }
  }
}
