import {
  Composer,
  type CST,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type ParsedNode,
  Parser,
  type Scalar,
  type YAMLError,
  type YAMLMap,
} from 'yaml'
import { withoutStackTraces } from '../../../base/failures.ts'
import { libraryLimits } from './limits.ts'
import { invalid, type Problem, quote, tooLarge } from './problems.ts'
import { listTree, mappingTree, tooDeep, type Tree } from './tree.ts'

export interface Yaml {
  tree: Tree
  /** The text with one top-level key cut out, and the comments that stand right above it. */
  without(key: string): string
}

type LineAt = (offset: number) => number

/** How much a value comes to with every alias in it written out. */
interface Bulk {
  values: number
  characters: number
  depth: number
}

const quoteTheTemplate =
  'Put quotes around the whole value, as in message: "Hello {{ input.who }}".'

const retypeTheSpaces = 'The line holds a no-break space, as copied from a web page. Retype it.'

/** One text for a file, whichever system saved it. Throws past the limit of size. */
export function plainText(text: string, what: string): string {
  if (Buffer.byteLength(text) > libraryLimits.textBytes) {
    throw tooLarge(null, `${what} is over ${libraryLimits.textBytes / 1024} kB.`)
  }
  return text
    .replace(/^\ufeff+/, '')
    .replace(/\r+\n?/g, (ends) => (ends.endsWith('\n') ? '\n' : '\n'.repeat(ends.length)))
    .toWellFormed()
}

/** For YAML as it is copied from a chat. The first line stays, so that the others keep their numbers. */
export function withoutCodeFence(text: string): string {
  const [, above, inside] = /^(\s*)```[a-z]*[ \t]*(\n.*\n)```\s*$/is.exec(text) ?? []
  return inside === undefined ? text : `${above}${inside}`
}

/** Throws a Problem at the first fault. */
export function readYaml(text: string): Yaml {
  const counter = new LineCounter()
  const lineAt: LineAt = (offset) => counter.linePos(Math.min(offset, text.length - 1)).line

  // Its own test of unique keys takes quadratic time.
  const composer = new Composer({ schema: 'core', resolveKnownTags: false, uniqueKeys: false })
  const documents = withoutStackTraces(() => [
    ...composer.compose(tokensOf(text, counter), true, text.length),
  ])
  const [fault] = documents.flatMap(({ errors, warnings }) => [
    ...errors,
    ...warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ])
  if (fault) throw unreadable(fault, text, lineAt(fault.pos[0]))

  const [root, second] = documents.flatMap(({ contents }) =>
    contents === null || (isScalar(contents) && contents.value === null) ? [] : [contents],
  )
  if (root === undefined) throw invalid(1, 'The workflow is empty.', 'It needs a name and steps.')
  if (second !== undefined) {
    const line = lineAt(second.range[0])
    throw invalid(line, 'A second YAML document begins here.', 'Give each workflow its own file.')
  }

  return { tree: growTree(root, lineAt), without: (key) => cutOut(text, root, key) }
}

/** Fed piece by piece, to stop before deep nesting can overflow the composer's stack. */
function* tokensOf(text: string, counter: LineCounter): Generator<CST.Token> {
  const parser = new Parser(counter.addNewLine)
  counter.addNewLine(0)

  for (const piece of new Lexer().lex(text)) {
    for (const token of parser.next(piece)) {
      yield token
      if (token.type === 'error') return
    }
    if (parser.stack.length > libraryLimits.nesting + 2) throw tooDeep(counter.lineStarts.length)
  }
  yield* parser.end()
}

function unreadable({ code, message }: YAMLError, text: string, line: number): Problem {
  const written = text.split('\n')[line - 1] ?? ''
  const cause = `This is not valid YAML: ${message.replace(/\.$/, '').slice(0, 200)}.`
  const outsideQuotes = written.replace(/"[^"]*"?|'[^']*'?/g, '')

  if (outsideQuotes.includes('\u00a0')) return invalid(line, cause, retypeTheSpaces)
  if (code === 'TAB_AS_INDENT') return invalid(line, cause, 'Indent with spaces.')
  if (outsideQuotes.includes('{{')) return invalid(line, cause, quoteTheTemplate)
  if (code === 'BAD_DQ_ESCAPE') {
    return invalid(line, cause, 'Put a text with backslashes in single quotes.')
  }
  if (code === 'BLOCK_AS_IMPLICIT_KEY' || code === 'TAG_RESOLVE_FAILED') {
    const remedy = 'Check the indentation, and quote a text that holds ": " or begins with "!".'
    return invalid(line, cause, remedy)
  }
  return invalid(line, cause)
}

/** An alias shares its anchor's tree, so a bomb is measured without ever being built. */
function growTree(root: ParsedNode, lineAt: LineAt): Tree {
  const anchors = new Map<string, { tree: Tree; bulk: Bulk }>()
  const total: Bulk = { values: 0, characters: 0, depth: 0 }

  function count(line: number, { values, characters, depth }: Bulk): void {
    total.values += values
    total.characters += characters
    total.depth = Math.max(total.depth, depth)
    if (depth > libraryLimits.nesting) throw tooDeep(line)

    const { expandedValues, expandedCharacters } = libraryLimits
    if (total.values > expandedValues || total.characters > expandedCharacters) {
      const most = `${expandedValues.toLocaleString('en')} values or ${expandedCharacters / 2 ** 20} MB`
      throw tooLarge(line, `With its aliases written out, the YAML is over ${most}.`)
    }
  }

  function grow(node: ParsedNode, depth: number): Tree {
    const line = lineAt(node.range[0])
    if (isAlias(node)) return recall(node.source, line, depth)

    const before = { ...total }
    total.depth = depth
    count(line, { values: 1, characters: isScalar(node) ? node.source.length : 0, depth })

    let tree: Tree
    if (isMap(node)) tree = mappingTree(line, fieldsOf(node, depth + 1))
    else if (isSeq(node))
      tree = listTree(
        line,
        node.items.map((item) => grow(item, depth + 1)),
      )
    else tree = scalarTree(node, line)

    const bulk = {
      values: total.values - before.values,
      characters: total.characters - before.characters,
      depth: total.depth - depth,
    }
    if (node.anchor) anchors.set(node.anchor, { tree, bulk })
    total.depth = Math.max(total.depth, before.depth)
    return tree
  }

  function recall(name: string, line: number, depth: number): Tree {
    const anchor = anchors.get(name)
    if (anchor === undefined) {
      const cause = `The alias ${quote(`*${name}`)} has no finished anchor above it.`
      throw invalid(line, cause, 'Put quotes around a text that begins with "*".')
    }
    count(line, { ...anchor.bulk, depth: depth + anchor.bulk.depth })
    return { ...anchor.tree, line }
  }

  function fieldsOf(map: YAMLMap.Parsed, depth: number): Map<string, Tree> {
    const fields = new Map<string, Tree>()
    const merged: [string, Tree][] = []

    for (const pair of map.items) {
      const line = lineAt(pair.key.range[0])
      if (isMap(pair.key)) {
        throw invalid(line, 'YAML takes a template without quotes for a mapping.', quoteTheTemplate)
      }
      const key = grow(pair.key, depth).written
      if (key === undefined) throw invalid(line, 'A key must be a text.')
      if (fields.has(key)) {
        throw invalid(line, `The key ${quote(key)} is already on line ${fields.get(key)?.line}.`)
      }

      const tree = pair.value ? { ...grow(pair.value, depth), line } : { line, value: null }
      if (key === '<<') merged.push(...mergedFields(tree))
      else fields.set(key, tree)
    }

    for (const [key, tree] of merged) if (!fields.has(key)) fields.set(key, tree)
    return fields
  }

  return grow(root, 0)
}

function mergedFields(tree: Tree): [string, Tree][] {
  return (tree.items ?? [tree]).flatMap(({ fields }) => {
    if (fields === undefined) throw invalid(tree.line, '"<<" merges only mappings.')
    return [...fields]
  })
}

function scalarTree({ value, source, tag }: Scalar.Parsed, line: number): Tree {
  if (tag === '!') throw invalid(line, 'YAML drops a "!" that stands alone.', 'Put it in quotes.')
  if (typeof value !== 'number') {
    return { line, value: value as string | boolean | null, written: source }
  }
  const isExact = Math.abs(value) <= Number.MAX_SAFE_INTEGER
  return { line, value: isExact ? value : source, written: source }
}

function cutOut(text: string, root: ParsedNode, key: string): string {
  const pairs = isMap(root) ? root.items : []
  const pair = pairs.find((each) => isScalar(each.key) && each.key.value === key)
  if (pair === undefined) return text

  const above = text.slice(0, pair.key.range[0]).trimEnd().split('\n')
  while (above.at(-1)?.startsWith('#')) above.pop()
  const head = above.join('\n').trimEnd()
  const [, valueEnd, lineEnd] = (pair.value ?? pair.key).range
  if (!isMap(root) || !root.flow) return `${head}\n${text.slice(lineEnd)}`

  // In JSON, one of the commas beside it goes too.
  const tail = text.slice(valueEnd)
  return /^\s*,/.test(tail) ? head + tail.replace(',', '') : head.replace(/,$/, '') + tail
}
