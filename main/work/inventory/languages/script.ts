import type TypeScript from 'typescript'
import type { Code, WrittenImport } from '../facts.ts'
import { compiler } from './compiler.ts'
import { commonExportsOf, exportsOf } from './script-exports.ts'

type Node = TypeScript.Node
type When = WrittenImport['when']

/** Parses one file of TypeScript or JavaScript. No program is made, so nothing else is opened. */
export function readScript(text: string, path: string): Code {
  const ts = compiler()
  const options = {
    languageVersion: ts.ScriptTarget.Latest,
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  }
  const file = ts.createSourceFile(path, text, options)
  const lineAt = (offset: number) => file.getLineAndCharacterOfPosition(offset).line + 1
  const lineOf = (node: Node) => lineAt(node.getStart(file))
  const { calls, tests, usedAs } = walk(file)

  const declared = file.statements.flatMap((statement) => importOf(statement, usedAs) ?? [])
  const imports = [...declared, ...calls].flatMap(({ from, when }) =>
    from && ts.isStringLiteralLike(from)
      ? { specifier: from.text, line: lineOf(from), when: file.isDeclarationFile ? 'types' : when }
      : [],
  )
  const exports = file.statements
    .flatMap((statement) => [...exportsOf(statement), ...commonExportsOf(statement)])
    .map(({ name, kind, node }) => ({ name, kind, line: lineOf(node) }))

  // The public way to these needs a whole program.
  const [fault] = (file as unknown as { parseDiagnostics: { start: number }[] }).parseDiagnostics
  const isFlow = text.slice(0, 1000).includes('@flow')
  return {
    imports: imports.sort((one, other) => one.line - other.line),
    exports: [...new Map(exports.map((each) => [`${each.name} ${each.kind}`, each])).values()],
    tests,
    faultLine: fault && !isFlow ? lineAt(fault.start) : undefined,
  }
}

interface Found {
  from: Node | undefined
  when: When
}

/** Whether a name is ever used as a value, or only in types. */
type Uses = Map<string, 'value' | 'type'>

/** Keeps its own stack, since a long chain of calls is as deep as it is long. */
function walk(file: TypeScript.SourceFile): { calls: Found[]; tests: number; usedAs: Uses } {
  const ts = compiler()
  const calls: Found[] = []
  const usedAs: Uses = new Map()
  const pending: [Node, When][] = [[file, 'load']]
  let tests = 0

  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, when] = next
    if (ts.isImportDeclaration(node)) continue
    if (ts.isIdentifier(node)) {
      if (when !== 'types') usedAs.set(node.text, 'value')
      else if (!usedAs.has(node.text)) usedAs.set(node.text, 'type')
    } else if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) {
      calls.push({ from: node.argument.literal, when: 'types' })
    } else if (ts.isCallExpression(node)) {
      const [from] = node.arguments
      const callee = node.expression
      if (callee.kind === ts.SyntaxKind.ImportKeyword) calls.push({ from, when: 'later' })
      else if (ts.isIdentifier(callee) && callee.text === 'require') calls.push({ from, when })
      else if (isTestCall(node)) tests++
    }

    const inner = whenInside(node, when)
    ts.forEachChild(node, (child) => void pending.push([child, inner]))
  }
  return { calls, tests, usedAs }
}

function whenInside(node: Node, outer: When): When {
  const ts = compiler()
  if (outer === 'types' || ts.isInterfaceDeclaration(node)) return 'types'
  if (ts.isHeritageClause(node))
    return node.token === ts.SyntaxKind.ImplementsKeyword ? 'types' : outer
  // What a class extends counts as a type node, though it is a value.
  if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return 'types'
  return ts.isFunctionLike(node) ? 'later' : outer
}

/** `test('…', …)`, and its forms such as `it.each(…)('…', …)`. */
function isTestCall({ expression, arguments: [title, body] }: TypeScript.CallExpression): boolean {
  const ts = compiler()
  if (!title || !body || !(ts.isStringLiteralLike(title) || ts.isTemplateExpression(title)))
    return false

  let callee = ts.isCallExpression(expression) ? expression.expression : expression
  if (ts.isPropertyAccessExpression(callee) && !/^(describe|step)$/.test(callee.name.text))
    callee = callee.expression
  return ts.isIdentifier(callee) && (callee.text === 'test' || callee.text === 'it')
}

function importOf(statement: TypeScript.Statement, usedAs: Uses): Found | undefined {
  const ts = compiler()
  const found = (from: Node | undefined, isErased: boolean): Found => ({
    from,
    when: isErased ? 'types' : 'load',
  })

  if (ts.isImportDeclaration(statement))
    return found(statement.moduleSpecifier, isErased(statement.importClause, usedAs))
  if (ts.isImportEqualsDeclaration(statement)) {
    const { moduleReference: from, isTypeOnly } = statement
    return ts.isExternalModuleReference(from) ? found(from.expression, isTypeOnly) : undefined
  }
  if (!ts.isExportDeclaration(statement)) return undefined

  const { exportClause: clause, isTypeOnly, moduleSpecifier } = statement
  const names = clause && ts.isNamedExports(clause) ? clause.elements : []
  const areTypes = names.length > 0 && names.every((each) => each.isTypeOnly)
  return found(moduleSpecifier, isTypeOnly || areTypes)
}

/** The compiler drops an import whose names serve only as types, whether or not it says `type`. */
function isErased(clause: TypeScript.ImportClause | undefined, usedAs: Uses): boolean {
  const ts = compiler()
  if (!clause) return false
  if (clause.phaseModifier === ts.SyntaxKind.TypeKeyword) return true

  const isType = ({ text }: TypeScript.Identifier) => usedAs.get(text) === 'type'
  const { name, namedBindings: bound } = clause
  const answers = name ? [isType(name)] : []
  if (bound && ts.isNamespaceImport(bound)) answers.push(isType(bound.name))
  else for (const each of bound?.elements ?? []) answers.push(each.isTypeOnly || isType(each.name))
  return answers.length > 0 && answers.every(Boolean)
}
