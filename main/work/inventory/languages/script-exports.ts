import type TypeScript from 'typescript'
import { compiler } from './compiler.ts'

interface Exported {
  name: string
  kind: string
  node: TypeScript.Node
}

/** What a statement exports with the word `export`. */
export function exportsOf(node: TypeScript.Statement): Exported[] {
  const ts = compiler()
  if (ts.isExportAssignment(node)) return [{ name: 'default', kind: kindOf(node.expression), node }]
  if (ts.isExportDeclaration(node)) {
    const { exportClause: clause, moduleSpecifier } = node
    const kind = moduleSpecifier ? 're-export' : 'value'
    if (!clause) return [{ name: '*', kind, node }]
    const named = ts.isNamedExports(clause) ? clause.elements : [clause]
    return named.map((each) => ({ name: each.name.text, kind, node: each }))
  }

  const modifiers = (ts.canHaveModifiers(node) ? ts.getModifiers(node) : undefined) ?? []
  const has = (word: TypeScript.SyntaxKind) => modifiers.some(({ kind }) => kind === word)
  if (!has(ts.SyntaxKind.ExportKeyword)) return []
  if (has(ts.SyntaxKind.DefaultKeyword)) return [{ name: 'default', kind: kindOf(node), node }]
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(boundBy)

  const { name } = node as TypeScript.Node as TypeScript.DeclarationStatement
  return name ? [{ name: name.text, kind: kindOf(node), node }] : []
}

function boundBy(
  node: TypeScript.VariableDeclaration | TypeScript.ArrayBindingElement,
): Exported[] {
  const ts = compiler()
  if (ts.isOmittedExpression(node)) return []
  const { name, initializer = name } = node
  if (ts.isIdentifier(name)) return [{ name: name.text, kind: kindOf(initializer), node }]
  return [...name.elements].flatMap(boundBy)
}

/** What a statement gives to `module.exports` or `exports`. */
export function commonExportsOf(node: TypeScript.Statement): Exported[] {
  const ts = compiler()
  if (!ts.isExpressionStatement(node) || !ts.isBinaryExpression(node.expression)) return []
  const { left, operatorToken, right } = node.expression
  if (operatorToken.kind !== ts.SyntaxKind.EqualsToken) return []

  const target = dottedName(left)
  const name = /^(?:module\.)?exports\.([^.]+)$/.exec(target)?.[1]
  if (name) return ts.isVoidExpression(right) ? [] : [{ name, kind: kindOf(right), node }]
  if (target !== 'module.exports') return []
  if (!ts.isObjectLiteralExpression(right)) return [{ name: 'default', kind: kindOf(right), node }]

  return right.properties.flatMap((each) => {
    const kind = kindOf(ts.isPropertyAssignment(each) ? each.initializer : each)
    return each.name && ts.isIdentifier(each.name) ? { name: each.name.text, kind, node: each } : []
  })
}

function dottedName(node: TypeScript.Node): string {
  const ts = compiler()
  if (ts.isPropertyAccessExpression(node)) return `${dottedName(node.expression)}.${node.name.text}`
  return ts.isIdentifier(node) ? node.text : ''
}

function kindOf(node: TypeScript.Node): string {
  const ts = compiler()
  if (ts.isFunctionLike(node)) return 'function'
  if (ts.isClassLike(node)) return 'class'
  if (ts.isInterfaceDeclaration(node)) return 'interface'
  if (ts.isTypeAliasDeclaration(node)) return 'type'
  if (ts.isEnumDeclaration(node)) return 'enum'
  return ts.isModuleDeclaration(node) ? 'namespace' : 'value'
}
