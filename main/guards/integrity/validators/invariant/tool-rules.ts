import { matchesGlob } from '../../../../base/globs.ts'
import { excerpt, foldCase } from '../../../../base/text.ts'
import type { Finding } from '../../../../contract/index.ts'
import type { GovernedAction } from '../../governed-action.ts'
import { breach, type RuleEntry } from './breaches.ts'

export interface ToolRule {
  entry: RuleEntry<'tool'>
  globs: string[]
}

type ToolUse = NonNullable<GovernedAction['tool']>

/** A method that an agent calls with its token is a use of the tool that does the same. */
const toolsBehind: [RegExp, string][] = [
  [/^(notes|vaults|recall)\./, 'soul_vault'],
  [/^(workflows|steps|runs)\./, 'workflows'],
  [/^(claims|checks|evidence)\./, 'claims'],
]

export function toolRuleOf(entry: RuleEntry<'tool'>): ToolRule {
  return { entry, globs: entry.rule.tools.map(foldCase) }
}

export function examineTool(rules: ToolRule[], tool: ToolUse): Finding[] {
  if (rules.length === 0) return []

  const names = namesOf(tool).map(foldCase)
  return rules
    .filter(({ globs }) => globs.some((glob) => names.some((name) => matchesGlob(glob, name))))
    .map(({ entry }) => breach(entry, `This uses ${excerpt(tool.name, 80)}.`))
}

function namesOf({ name, effects }: ToolUse): string[] {
  const ofServer = (server: string, tool: string) => [tool, `${server}/${tool}`]
  // Outside agents spell a server's tool in these two ways.
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? /^mcp_([^_]+)_(.+)$/.exec(name) ?? []

  return [
    name,
    ...(server && tool ? ofServer(server, tool) : []),
    ...toolsBehind.flatMap(([methods, behind]) => (methods.test(name) ? behind : [])),
    ...effects.flatMap((effect) => {
      if (effect.kind === 'server_tool') return ofServer(effect.server, effect.tool)
      return effect.kind === 'command' ? 'Bash' : []
    }),
  ]
}
