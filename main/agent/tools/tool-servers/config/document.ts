import jsonc, { type Node, type ParseError } from 'jsonc-parser'
import { excerpt, foldCase, lineAt } from '../../../../base/text.ts'
import { CroftError, type Skip } from '../../../../contract/index.ts'
import { serverLimits } from '../limits.ts'

export interface Entry {
  name: string
  line: number
  fields: unknown
}

/** Where Claude, Cursor, Gemini, VS Code and Zed keep their servers. */
const listPaths = [
  ['mcpServers'],
  ['servers'],
  ['mcp', 'servers'],
  ['mcp_servers'],
  ['context_servers'],
]

export const addressFields = ['url', 'httpUrl', 'serverUrl'] as const

const mostEntries = 2 * serverLimits.serversPerPerson

const syntaxFaults: Record<string, string> = {
  CommaExpected: 'a comma is missing',
  ColonExpected: 'a colon is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  ValueExpected: 'a value is missing',
  PropertyNameExpected: 'a name in double quotes is missing',
  EndOfFileExpected: 'more follows its end',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a backslash must be written twice',
  InvalidUnicode: 'a backslash must be written twice',
  InvalidSymbol: 'text must stand in straight double quotes',
}

/** No fault quotes a value, since any may be a secret. */
export function configFault(message: string, remedy = 'Mend it and try again.'): CroftError {
  return new CroftError('invalid_input', message, { remedy: `${remedy} Nothing was stored.` })
}

/** The entries of a whole settings file, a bare map, a fragment, or one entry that gets `name`. */
export function entriesIn(pasted: string, name?: string): { entries: Entry[]; skipped: Skip[] } {
  const text = tidied(pasted)
  const root = parsed(text)
  const lineOf = (node: Node) => lineAt(text, node.offset)

  if (isEntry(root)) {
    const own: unknown = child(root, 'name')?.value
    const chosen = name ?? (typeof own === 'string' ? own : undefined)
    if (chosen === undefined) throw configFault('This server has no name.', 'Give it one.')
    const entry = { name: chosen, line: lineOf(root), fields: jsonc.getNodeValue(root) as unknown }
    return { entries: [entry], skipped: [] }
  }

  const entries = new Map<string, Entry & { list: Node }>()
  const skipped: Skip[] = []
  for (const list of listsIn(root, lineOf)) {
    for (const { key, value } of membersOf(list)) {
      const [shown, line] = [excerpt(key, 60), lineOf(value)]
      const earlier = entries.get(foldCase(key.trim()))
      if (earlier?.list === list) {
        throw configFault(`"${shown}" is on line ${earlier.line} and again on line ${line}.`)
      }

      if (earlier) skipped.push({ what: shown, why: `Line ${line} repeats an earlier name.` })
      else
        entries.set(foldCase(key.trim()), {
          name: key,
          line,
          list,
          fields: jsonc.getNodeValue(value),
        })
      if (entries.size + skipped.length > mostEntries) throw tooLarge(`${mostEntries} servers`)
    }
  }
  if (entries.size === 0) {
    throw configFault('This names no server.', 'Paste JSON such as {"mcpServers": {"name": {…}}}.')
  }
  return { entries: [...entries.values()], skipped }
}

function tooLarge(limit: string): CroftError {
  return new CroftError('too_large', `The config is over the limit of ${limit}.`, {
    remedy: 'Paste only the part that names the servers.',
  })
}

/** Undoes what copying from a web page adds. Every line keeps its number. */
function tidied(pasted: string): string {
  if (pasted.length > serverLimits.configCharacters) {
    throw tooLarge(`${serverLimits.configCharacters / 2 ** 20} MB`)
  }

  return pasted
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \t]*```\w*[ \t]*$/gm, '')
    .replace(/"(?:[^"\\\n]|\\.)*"?|[\u00a0\u200b]/g, (found) => (found[0] === '"' ? found : ' '))
}

function parsed(text: string): Node {
  const whole = firstMarkOf(text) === '"' ? `{${text}\n}` : text

  const errors: ParseError[] = []
  const root = jsonc.parseTree(whole, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [error] = errors
  if (error) {
    const fault = syntaxFaults[jsonc.printParseErrorCode(error.error)] ?? 'it cannot be read'
    const line = Math.min(lineAt(whole, error.offset), lineAt(text, text.length))
    throw configFault(`The JSON is broken on line ${line}: ${fault}.`)
  }
  if (!root) throw configFault('The config is empty.')
  if (root.type !== 'object') throw configFault('The config must be a JSON object, in { and }.')
  return root
}

/** Finds how the text begins, and refuses nesting that would overflow the parser's stack. */
function firstMarkOf(text: string): string | undefined {
  const scanner = jsonc.createScanner(text, true)
  let first: string | undefined
  let depth = 0

  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const mark = text[scanner.getTokenOffset()]
    first ??= mark
    if (mark === '}' || mark === ']') depth = Math.max(0, depth - 1)
    if ((mark === '{' || mark === '[') && ++depth > serverLimits.depth) {
      throw tooLarge(`${serverLimits.depth} levels of nesting`)
    }
  }
  return first
}

function listsIn(root: Node, lineOf: (node: Node) => number): Node[] {
  const projects = membersOf(child(root, 'projects')).map(({ value }) => value)
  const lists = [root, ...projects].flatMap((owner) =>
    listPaths.flatMap((path) => path.reduce(childrenNamed, [owner])),
  )

  const odd = lists.find(({ type }) => type !== 'object' && type !== 'array' && type !== 'null')
  if (odd) throw configFault(`The servers on line ${lineOf(odd)} must stand in { and }.`)
  if (lists.length > 0) return lists
  return membersOf(root).some(({ value }) => isEntry(value)) ? [root] : []
}

function isEntry(node: Node): boolean {
  return ['command', ...addressFields].some((field) => {
    const type = child(node, field)?.type
    return type === 'string' || type === 'array'
  })
}

/** In a list, each entry carries its own name. */
function membersOf(node: Node | undefined): { key: string; value: Node }[] {
  return (node?.children ?? []).map((member) => {
    const [key, value = member] =
      member.type === 'property' ? (member.children ?? []) : [child(member, 'name')]
    return { key: String(key?.value ?? ''), value }
  })
}

/** All of them, as a person who pastes two snippets into one file repeats the key. */
function childrenNamed(nodes: Node[], name: string): Node[] {
  return nodes
    .filter(({ type }) => type === 'object')
    .flatMap(membersOf)
    .flatMap(({ key, value }) => (key === name ? [value] : []))
}

function child(node: Node, name: string): Node | undefined {
  return childrenNamed([node], name).at(-1)
}
