import { excerpt } from '../../../base/text.ts'
import {
  CroftError,
  describeRule,
  type EntryKind,
  type GovernedEntry,
  type GovernedScope,
  type Output,
  type ProposedEntry,
  type Rule,
} from '../../../contract/index.ts'
import { type Definition, group, numberOption, option, readable } from '../define.ts'
import { table } from '../terminal.ts'

interface Scoping {
  for?: string
  project?: string
  household?: boolean
}

interface Adding extends Scoping {
  text: string
  reason?: string
  guests?: boolean
  check?: string
}

const kinds = {
  fact: 'fact',
  decision: 'decision',
  rejection: 'rejection',
  rule: 'invariant',
} as const

const scopeOptions = () => [
  option('--for <agent>', 'one agent').conflicts(['project', 'household']),
  option('--project <name>', 'every agent of yours that works in a project').conflicts('household'),
  option('--household', "everyone's agents"),
]
const reasonOption = () => option('--reason <text>', 'why')
const checkOption = () => option('--check <json>', 'what to check: the "rule" of invariants.add')

function scopeOf(given: Scoping): GovernedScope | undefined {
  if (given.household) return { kind: 'household' }
  if (given.project !== undefined) return { kind: 'project', name: given.project }
  return given.for === undefined ? undefined : { kind: 'agent', name: given.for }
}

function ruleIn(check: string | undefined): Rule | undefined {
  try {
    return check === undefined ? undefined : (JSON.parse(check) as Rule)
  } catch (cause) {
    throw new CroftError('invalid_input', '--check is not JSON.', { cause })
  }
}

function adding(kind: EntryKind, usage: string, summary: string): Definition {
  return readable<Output<'facts.add'>>({
    usage,
    summary,
    options: [
      ...scopeOptions(),
      option('--guests', "with --household: guests' agents too"),
      ...(kind === 'fact' ? [] : [reasonOption()]),
      ...(kind === 'invariant' ? [checkOption()] : []),
    ],
    run(call, { text, reason, guests, check, ...given }: Adding & { agent?: string }) {
      const scope = scopeOf(given)
      if (!scope && given.agent === undefined)
        throw new CroftError('invalid_input', 'Say whom it binds: --for, --project or --household.')

      const input = { scope, text, reason, forGuests: guests }
      if (kind === 'fact') return call('facts.add', input)
      if (kind === 'decision') return call('decisions.add', input)
      if (kind === 'rejection') return call('rejections.add', { ...input, idea: text })
      return call('invariants.add', { ...input, rule: ruleIn(check) })
    },
    show: ({ id }) => `In force, as ${id}.`,
  })
}

interface Listing extends Scoping {
  words?: string
  kind?: keyof typeof kinds
  all?: boolean
  limit?: number
}

const decided = group('decided', 'Facts, decisions, rejected ideas and rules that bind agents', [
  readable<Output<'governed.list'>>({
    usage: 'list [words]',
    summary: 'List what is in force, the newest first',
    options: [
      ...scopeOptions(),
      option('--kind <kind>', 'only these').choices(Object.keys(kinds)),
      option('--all', 'also what is retired or superseded'),
      numberOption('--limit <count>', 'the most to list (default: 100)', 1000),
    ],
    run: (call, { words, kind, all, limit, ...given }: Listing) =>
      call('governed.list', {
        query: words,
        kind: kind && kinds[kind],
        scope: scopeOf(given),
        status: all ? 'all' : 'in_force',
        limit,
      }),
    show: ({ entries, total, malformed }) =>
      [
        table(
          entries.map((each) => [each.id, titleOf(each), whomOf(each), excerpt(each.text, 100)]),
          'There is nothing to list. Add something with croft decided fact.',
        ),
        ...(total > entries.length ? [`These are the newest ${entries.length} of ${total}.`] : []),
        ...malformed.map(({ note, problem }) => `${note} binds nobody. ${problem}`),
      ].join('\n'),
  }),
  readable<Output<'governed.read'>>({
    usage: 'show <id>',
    summary: 'Show an entry with those that came before and after it',
    run: (call, { id }: { id: string }) => call('governed.read', { id }),
    show: ({ chain }) => chain.map(describeEntry).join('\n\n'),
  }),
  adding('fact', 'fact <text>', 'Approve a fact'),
  adding('decision', 'decision <text>', 'Record a decision'),
  adding('rejection', 'reject <text>', 'Reject an idea'),
  adding('invariant', 'rule <text>', 'Make a rule. Without --check, a model judges its words'),
  readable<Output<'governed.revise'>>({
    usage: 'revise <id> [text]',
    summary: 'Supersede an entry, or bring back a retired one',
    options: [reasonOption(), checkOption()],
    run: (call, { id, text, reason, check }: Adding & { id: string }) =>
      call('governed.revise', { id, text, reason, rule: ruleIn(check) }),
    show: ({ id }) => `In force, as ${id}.`,
  }),
  readable<Output<'facts.retire'>>({
    usage: 'retire <id>',
    summary: 'Take an entry out of force. Its text is kept',
    run: (call, { id }: { id: string }) => call('facts.retire', { id }),
    show: () => 'Retired.',
  }),
])

function titleOf({ kind, status }: GovernedEntry): string {
  const name = kind === 'invariant' ? 'rule' : kind
  return status === 'in_force' ? name : `${status} ${name}`
}

function whomOf({ scope }: { scope: GovernedScope }): string {
  if (scope.kind === 'household') return 'the household'
  return scope.kind === 'agent' ? scope.name : `project ${scope.name}`
}

function labelled(facts: Record<string, string | undefined>): string[] {
  return Object.entries(facts).flatMap(([label, text]) => (text ? `${label}: ${text}` : []))
}

export function proposalLines(proposed: ProposedEntry): string[] {
  const { text, reason, rule, replaces } = proposed
  const checked = rule && describeRule(rule)
  const facts = { Checked: checked, Why: reason, 'In place of': replaces, Binds: whomOf(proposed) }
  return [text, ...labelled(facts)]
}

function describeEntry(entry: GovernedEntry): string {
  const byAt = (by?: string, at?: string) => [by, at].filter(Boolean).join(', ')
  const facts = {
    Decided: byAt(entry.decidedBy, entry.decidedAt),
    'Proposed by': entry.proposedBy,
    Conversation: entry.source?.conversationId,
    Ended: byAt(entry.endedBy, entry.endedAt),
    Note: entry.note,
  }
  return [`${entry.id}  ${titleOf(entry)}`, ...proposalLines(entry), ...labelled(facts)].join('\n')
}

export const decidedCommands: Definition[] = [decided]
