import { messageOf } from '../../../../base/failures.ts'
import { excerpt } from '../../../../base/text.ts'
import { type GovernedKind, type Rule, targetsOf } from '../../../../contract/index.ts'
import type { Entry, EntryIndex } from '../../entries.ts'
import type { RuleEntry } from './breaches.ts'
import { type CommandRule, commandRuleOf } from './command-rules.ts'
import { type PathRule, pathRuleOf } from './path-rules.ts'
import { type Sieve, sieveOf, type TextRule, textRuleOf } from './text-rules.ts'
import { type ToolRule, toolRuleOf } from './tool-rules.ts'

/** The rules for one kind of action, ready to be held against it. */
export interface Rules {
  words: Entry[]
  path: PathRule[]
  command: CommandRule[]
  tool: ToolRule[]
  text: TextRule[]
  sieve: Sieve
  size: RuleEntry<'size'>[]
  /** Why a rule, such as one edited by hand, cannot be used. */
  faults: string[]
}

export interface Rulebook extends EntryIndex {
  rulesFor(kind: GovernedKind): Promise<Rules>
}

async function joined(all: Partial<Rules>[]): Promise<Rules> {
  const text = all.flatMap((each) => each.text ?? [])
  return {
    words: all.flatMap(({ words = [] }) => words),
    path: all.flatMap(({ path = [] }) => path),
    command: all.flatMap(({ command = [] }) => command),
    tool: all.flatMap(({ tool = [] }) => tool),
    text,
    sieve: await sieveOf(text),
    size: all.flatMap(({ size = [] }) => size),
    faults: all.flatMap(({ faults = [] }) => faults),
  }
}

/** Throws where a rule cannot be used. */
async function compiled(entry: Entry, rule: Rule): Promise<Partial<Rules>> {
  switch (rule.on) {
    case 'words':
      return { words: [entry] }
    case 'path':
      return { path: [await pathRuleOf({ ...entry, rule })] }
    case 'command':
      return { command: [commandRuleOf({ ...entry, rule })] }
    case 'tool':
      return { tool: [toolRuleOf({ ...entry, rule })] }
    case 'text':
      return { text: [await textRuleOf({ ...entry, rule })] }
    case 'size':
      return { size: [{ ...entry, rule }] }
  }
}

/** One canon's rules. Each is compiled once. */
export function createRulebook(): Rulebook {
  const all = new Map<Entry, { targets: GovernedKind[]; ready: Promise<Partial<Rules>> }>()
  const byKind = new Map<GovernedKind, Promise<Rules>>()

  return {
    add(entry) {
      if (entry.kind !== 'invariant') return
      const { rule = { on: 'words' } } = entry
      const ready = compiled(entry, rule).catch((error: unknown) => ({
        faults: [`The rule “${excerpt(entry.text, 80)}” cannot be used: ${messageOf(error)}`],
      }))
      all.set(entry, { targets: targetsOf(rule), ready })
      byKind.clear()
    },
    remove(entry) {
      if (all.delete(entry)) byKind.clear()
    },
    rulesFor(kind) {
      const gather = () => [...all.values()].filter(({ targets }) => targets.includes(kind))
      const rules = byKind.get(kind) ?? Promise.all(gather().map(({ ready }) => ready)).then(joined)
      byKind.set(kind, rules)
      return rules
    },
  }
}
