import { type Command, forEachChild, type SyntaxNode } from 'unbash'
import { leafLimits } from '../limits.ts'
import { type Code, codeIn, type Word } from './code-words.ts'
import { tooIntricate } from './pieces.ts'

/** Gives a word of the script as it will be once the values are in it. */
export type Filler = (text: string) => Word

export const encloses = (node: { pos: number; end: number } | undefined, at: number): boolean =>
  node !== undefined && node.pos <= at && at < node.end

/** Every way from the root to a node, outermost first. */
export function* pathsIn(root: SyntaxNode): Generator<SyntaxNode[]> {
  const pending = [[root]]
  for (let path = pending.pop(); path; path = pending.pop()) {
    if (path.length > leafLimits.script.depth) throw tooIntricate()
    const outer = path
    yield outer
    forEachChild(outer.at(-1) ?? root, (child) => pending.push([...outer, child]))
  }
}

/** The part of a path within its last `$(…)`, where quoting starts afresh. */
export function innermost(path: SyntaxNode[]): SyntaxNode[] {
  return path.slice(path.findLastIndex(({ type }) => type === 'Script'))
}

/** Whether the shell works out what stands there as a sum, and so without quotes. */
export function isInSum(path: SyntaxNode[]): boolean {
  return innermost(path).some((node, at, all) => {
    const inner = all[at + 1]
    if (node.type === 'ArithmeticFor') return inner !== undefined && inner !== node.body
    if (node.type === 'ParameterExpansion' || node.type === 'Assignment')
      return inner !== undefined && inner === node.index
    return node.type === 'Slice' || node.type.startsWith('Arithmetic')
  })
}

/** bash takes a name in these places for a variable, and runs what its subscript holds. */
export function needsNumber(path: SyntaxNode[]): boolean {
  const takesNumbers = (node: SyntaxNode) =>
    (node.type === 'TestBinary' && /^-(eq|ne|[lg][te])$/.test(node.operator)) ||
    (node.type === 'Redirect' && node.operator.endsWith('&')) ||
    (node.type === 'Word' && /^\[[^\]]*\$.*\]\+?=/s.test(node.text)) ||
    (node.type === 'Command' && isCounting(node))
  return isInSum(path) || innermost(path).some(takesNumbers)
}

function isCounting({ name, args }: Command): boolean {
  const declares = /^(declare|typeset|local)$/.test(name?.value ?? '')
  return name?.value === 'let' || (declares && args.some(({ text }) => /^-\w*i/.test(text)))
}

const takesNames = /^(read|unset|declare|typeset|mapfile|readarray|getopts|wait)$/

/** The program that would run what stands there as code, or take it for a variable's name. */
export function evaluatorOf(path: SyntaxNode[], fill: Filler): string | undefined {
  for (const [at, node] of path.entries()) {
    const inner = path[at + 1]
    if (!inner) break

    if (node.type === 'TestUnary' && node.operator === '-v') return '[[ -v ]]'
    if (node.type === 'Assignment' && /^(PS4|BASH_ENV|ENV|RANDOM|OPTIND)$/.test(node.name))
      return 'the shell'
    const program =
      node.type === 'Pipeline'
        ? readerAfter(node.commands, inner, fill)
        : node.type === 'Command' && evaluatorIn(node, inner, fill)
    if (program) return program
  }
  return undefined
}

function readerAfter(commands: readonly SyntaxNode[], writer: SyntaxNode, fill: Filler) {
  return commands
    .slice(commands.indexOf(writer) + 1)
    .map((command) => (command.type === 'Command' ? codeOf(command, fill) : undefined))
    .find((code) => code?.readsStdin)?.program
}

function evaluatorIn(command: Command, inner: SyntaxNode, fill: Filler): string | undefined {
  const code = codeOf(command, fill)
  if (inner.type === 'HereDoc' || inner.type === 'HereString')
    return code?.readsStdin ? code.program : undefined

  const at = wordsOf(command).findIndex((word) => word === inner)
  if (at <= 0) return undefined
  if (code?.words.includes(at)) return code.program

  const [name = '', ...args] = wordsOf(command).map((word) => fill(plainly(word)).text)
  const isSetting = inner.type === 'Assignment' && !args.some((arg) => arg.startsWith('-'))
  const isName =
    takesNames.test(name) ||
    (/^(export|local|readonly)$/.test(name) && !isSetting) ||
    (/^(printf|test|\[)$/.test(name) && args[at - 2] === '-v') ||
    (name === 'printf' && at === 1 && args[0]?.startsWith('-v'))
  const isSourced = /^(\.|source|bash|sh)$/.test(name) && at === 1 && args[0]?.startsWith('<(')
  return isName || isSourced ? name : undefined
}

export function wordsOf({ name, args }: Command): Command['args'] {
  return name ? [name, ...args] : []
}

export function plainly(word: Command['args'][number]): string {
  return word.type === 'Word' ? word.value : word.text
}

export function codeOf(command: Command, fill: Filler): Code | undefined {
  return codeIn(wordsOf(command).map((word) => fill(plainly(word))))
}

/** The variable that a node reads, where it reads one. */
export function variableAt(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === 'SimpleExpansion') return node.text.slice(1)
  if (node?.type === 'ParameterExpansion') return node.prefix === '#' ? undefined : node.parameter
  if (node?.type === 'Assignment') return node.name
  return node?.type === 'ArithmeticWord' || node?.type === 'Word' ? node.value : undefined
}
