import { forEachChild, parse, type ParsedScript, type SyntaxNode } from 'unbash'
import { type Finding, limits, refusal, tooDeep } from './findings.ts'

/** The tree of a script, or why it is not read. Throws if it nests too deep. */
export function parseScript(source: string): { script: ParsedScript; fault?: string } {
  if (isFarTooDeep(source)) throw tooDeep()

  const script = parse(source)
  let fault: string | undefined

  // Not recursive: a long sum is a tree as deep as it is long.
  const pending: [SyntaxNode, number][] = [[script, 0]]
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, outer] = next
    const depth = outer + (nesting.has(node.type) ? 1 : 0)
    if (depth > limits.depth) throw tooDeep()

    fault ??= faultIn(node)
    forEachChild(node, (child) => pending.push([child, depth]))
  }
  return { script, fault }
}

export function unreadable(fault: string): Finding {
  return refusal('unreadable', `The line cannot be read as shell: ${fault.slice(0, 200)}.`)
}

const nesting = new Set([
  'Script',
  'CompoundList',
  'ParameterExpansion',
  'ArithmeticExpansion',
  'ArithmeticGroup',
  'BraceExpansion',
  'TestGroup',
])

function faultIn(node: SyntaxNode): string | undefined {
  if (node.type === 'Script') return node.errors?.[0]?.message
  if (node.type === 'HereDoc' && !node.closing) return 'a here-document has no end'
  return undefined
}

/** The parser reads the rest of the line again at each level, so the worst is caught by counting. */
function isFarTooDeep(source: string): boolean {
  let open = 0
  for (const [mark] of source.matchAll(/\$[({]|[)}]/g)) {
    open = mark.length === 2 ? open + 1 : Math.max(0, open - 1)
    if (open > 2 * limits.depth) return true
  }
  return false
}
