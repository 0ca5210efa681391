import { basename } from 'node:path'
import {
  asPercent,
  type ChronologyEntry,
  describeFailure,
  describeSeconds,
  describeValue,
  type FieldName,
  fieldNames,
  limits,
  type Output,
  usualSourcePort,
} from '../../../contract/index.ts'
import { type Definition, group, numberOption, option, readable } from '../define.ts'
import { table } from '../terminal.ts'
import { readText, saysOn, wrongUsage } from '../text-input.ts'
import { feltCommands, ruleCommands } from './sense-rules.ts'
import { fieldOf, valueOf } from './sense-words.ts'

const beliefCommands = [
  readable({
    usage: 'read',
    summary: 'Show what is believed of each field, and how surely',
    run: (call) => call('senses.read', {}),
    show: ({ fields }) => showBeliefs(fields, fieldNames),
  }),
  readable({
    usage: 'report <source> <field> <value>',
    summary: 'Report one reading, such as: report porch light 0.6',
    run(call, given: { source: string; field: string; value: string }) {
      const field = fieldOf(given.field)
      return call('senses.report', {
        source: given.source,
        field,
        value: valueOf(field, given.value),
      })
    },
    show: () => 'Taken.',
  }),
  readable({
    usage: 'presence <state>',
    summary: 'Switch your presence data on or off. Off erases it',
    run: async (call, { state }: { state: string }) => {
      await call('senses.setPresence', { on: saysOn(state) })
      return { on: saysOn(state) }
    },
    show: ({ on }) => (on ? 'Presence is on.' : 'Presence is off, and erased.'),
  }),
  readable({
    usage: 'chronology',
    summary: 'List the notables and what came of them, newest first',
    options: [
      option('--field <field>', 'only about this one'),
      numberOption('--limit <count>', 'at most so many'),
    ],
    run: (call, { field, limit }: { field?: FieldName; limit?: number }) =>
      call('senses.chronology', { field, limit }),
    show: ({ entries }) => table(entries.map(rowOfEntry), 'Nothing notable yet.'),
  }),
  readable({
    usage: 'evidence <id>',
    summary: 'Show the readings behind an entry of the chronology',
    run: (call, { id }: { id: string }) => call('senses.evidence', { id: entryNumber(id) }),
    show: ({ entry, evidence }) => {
      const rows = evidence.map((it) => [
        it.at,
        it.source,
        it.field,
        it.raw?.join(' ') ?? String(it.value),
      ])
      return `${table([rowOfEntry(entry)])}\n${table(rows, 'It rests on no reading.')}`
    },
  }),
  readable({
    usage: 'trace',
    summary: 'Print the newest raw readings as a trace',
    run: (call) => call('senses.trace', {}),
    show: ({ trace }) => Buffer.from(trace),
  }),
  readable({
    usage: 'replay [file]',
    summary: 'Play a trace, or the example squeeze, apart from the real beliefs',
    async run(call, { file }: { file?: string }) {
      const trace = file === undefined ? undefined : await readText(file)
      const name = file && basename(file).slice(0, limits.nameCharacters)
      await call('senses.replay', { trace, name, atOnce: true })
      const { last } = await call('senses.grip', { replay: true })
      return { ...(await call('senses.read', { replay: true })), lastSqueeze: last }
    },
    show: ({ fields, replay, lastSqueeze: squeeze }) =>
      [
        `Replay of "${replay?.name ?? ''}", not this computer:`,
        showBeliefs(
          fields,
          fieldNames.filter((field) => fields[field].value !== null),
        ),
        ...(squeeze
          ? [
              `Last squeeze: ${squeeze.peak}, held ${squeeze.heldMs} ms, let go in ${squeeze.releaseMs} ms.`,
            ]
          : []),
      ].join('\n'),
  }),
]

const sourceCommands = [
  readable({
    usage: 'sources',
    summary: 'List the sources with their health',
    run: (call) => call('senses.sources', {}),
    show: ({ sources, listener }) =>
      [
        table(sources.map((it) => [it.name, it.health, it.problem ?? it.fields.join(', ')])),
        ...(listener
          ? [listener.failure ? describeFailure(listener.failure) : showPort(listener)]
          : []),
      ].join('\n'),
  }),
  readable({
    usage: 'add-source <name>',
    summary: 'Add a source, or renew its token, and print the token',
    options: [
      numberOption('--silent-after <seconds>', 'how long it may say nothing; 90 if left out'),
    ],
    run: (call, { name, silentAfter }: { name: string; silentAfter?: number }) =>
      call('senses.addSource', { name, silentAfterSeconds: silentAfter }),
    show: ({ token }) => token,
  }),
  readable({
    usage: 'remove-source <name>',
    summary: 'Remove a source and end its token',
    run: (call, { name }: { name: string }) => call('senses.removeSource', { name }),
    show: () => 'Removed.',
  }),
  readable({
    usage: 'listen <state>',
    summary: "Take sources' reports from the network (on), or stop (off)",
    options: [
      numberOption('--port <port>', `${usualSourcePort} if left out`, 65_535),
      option('--address <address>', 'only on this address of the computer'),
    ],
    run: (
      call,
      {
        state,
        port = usualSourcePort,
        address,
      }: { state: string; port?: number; address?: string },
    ) => call('senses.listen', { on: saysOn(state) ? { port, address } : null }),
    show: (port) => (port.urls.length > 0 ? showPort(port) : 'The port is closed.'),
  }),
]

export const senseCommands: Definition[] = [
  group('senses', 'What agents sense of this computer, and the rules that act on it', [
    ...beliefCommands,
    ...sourceCommands,
    ...ruleCommands,
    ...feltCommands,
  ]),
]

function entryNumber(id: string): number {
  return /^\d+$/.test(id)
    ? Number(id)
    : wrongUsage('Give the number that croft senses chronology shows.')
}

function showPort({ urls }: { urls: string[] }): string {
  return `While the app or croft serve runs, sources can report to ${urls.join(' or ') || 'its port'}.`
}

function showBeliefs(fields: Output<'senses.read'>['fields'], shown: FieldName[]): string {
  const rows = shown.map((field) => {
    const {
      value,
      confidence,
      ageSeconds,
      isStale,
      trend,
      sources,
      conflicts,
      why = '',
      isAbsent,
    } = fields[field]
    if (value === null) return [field, isAbsent ? 'absent' : 'unknown', why]
    const facts = [
      `${asPercent(confidence)} sure`,
      `${describeSeconds(ageSeconds ?? 0)} ago`,
      isStale ? 'stale' : trend,
      `from ${sources.join(' and ')}`,
      ...conflicts.map((other) => `but ${other.source} says ${describeValue(field, other.value)}`),
    ]
    return [field, describeValue(field, value), facts.filter(Boolean).join(', ')]
  })
  return table(rows)
}

function rowOfEntry({ id, at, kind, text, agent, replay }: ChronologyEntry): string[] {
  const origin = replay === undefined ? agent && `[by ${agent}] ` : `[replay: ${replay}] `
  return [String(id), at, kind, (origin ?? '') + text]
}
