import { createRequire } from 'node:module'
import type * as TreeSitter from '@vscode/tree-sitter-wasm'
import type { ExportedSymbol } from '../../../contract/index.ts'
import type { Code } from '../facts.ts'

export type Node = TreeSitter.Node

const library = '@vscode/tree-sitter-wasm'
const parsers = new Map<string, Promise<TreeSitter.Parser>>()
let started: Promise<void> | undefined

async function load(grammar: string): Promise<TreeSitter.Parser> {
  const require = createRequire(import.meta.url)
  const { Parser, Language } = require(library) as typeof TreeSitter
  // By itself it would read from a URL, which Electron does not find in the app's archive.
  const locateFile = (name: string) => require.resolve(`${library}/wasm/${name}`)
  await (started ??= Parser.init({ locateFile }))
  const file = locateFile(`tree-sitter-${grammar}.wasm`)
  return new Parser().setLanguage(await Language.load(file))
}

/** A tree lives outside the garbage collector's reach, so it is lent and then freed. */
export async function withTree(
  grammar: string,
  text: string,
  read: (root: Node) => Code,
): Promise<Code> {
  const parser = parsers.get(grammar) ?? load(grammar)
  parsers.set(grammar, parser)
  // Some grammars take a last line without its end for an error.
  const tree = (await parser).parse(text.endsWith('\n') ? text : `${text}\n`)
  if (!tree) throw new Error(`the ${grammar} parser gave no tree`)

  try {
    return { ...read(tree.rootNode), faultLine: faultLineIn(tree.rootNode) }
  } finally {
    tree.delete()
  }
}

function faultLineIn(root: Node): number | undefined {
  let fault: Node | undefined
  for (let node = root.hasError ? root : undefined; node;) {
    fault = node
    node = node.children.find((child) => child?.hasError) ?? undefined
  }
  return fault && lineOf(fault)
}

export const lineOf = (node: Node): number => node.startPosition.row + 1

const present = (nodes: (Node | null)[]) => nodes.filter((node) => node !== null)

export const childrenOf = (node: Node | null): Node[] => present(node?.namedChildren ?? [])

export const fieldsOf = (node: Node, field: string): Node[] =>
  present(node.childrenForFieldName(field)).filter(({ isNamed }) => isNamed)

export const fieldText = (node: Node, field: string): string =>
  node.childForFieldName(field)?.text ?? ''

export const allOfType = (node: Node, ...types: string[]): Node[] =>
  present(node.descendantsOfType(types))

/** Finding a parent walks down from the root, so the depth that is looked at is bounded. */
export function ancestorsOf(node: Node): Node[] {
  const all: Node[] = []
  for (let above = node.parent; above && all.length < 50; above = above.parent) all.push(above)
  return all
}

export function symbolOf(node: Node, kind: string, name = fieldText(node, 'name')): ExportedSymbol {
  return { name, kind, line: lineOf(node) }
}
