import type { ExportedSymbol } from '../../../contract/index.ts'
import type { Code, WrittenImport } from '../facts.ts'
import {
  allOfType,
  ancestorsOf,
  childrenOf,
  fieldsOf,
  fieldText,
  lineOf,
  type Node,
  symbolOf,
} from './tree-sitter.ts'

const mainGuard = /__name__\s*==\s*['"]__main__/

export function readPython(root: Node): Code {
  const statements = childrenOf(root)
  const functions = allOfType(root, 'function_definition')

  return {
    imports: allOfType(root, 'import_statement', 'import_from_statement').flatMap(importsOf),
    exports: publicOnes(statements),
    tests: functions.filter((each) => fieldText(each, 'name').startsWith('test')).length,
    isProgram: statements.some((each) => mainGuard.test(conditionOf(each))),
  }
}

const conditionOf = (node: Node) =>
  node.type === 'if_statement' ? fieldText(node, 'condition') : ''

function importsOf(node: Node): WrittenImport[] {
  const place = { line: lineOf(node), when: whenOf(node) }
  const names = fieldsOf(node, 'name').map((each) => fieldText(each, 'name') || each.text)
  if (node.type === 'import_statement') return names.map((specifier) => ({ specifier, ...place }))

  const specifier = fieldText(node, 'module_name')
  if (names.length === 0) return [{ specifier, ...place }]
  return names.map((member) => ({ specifier, member, ...place }))
}

function whenOf(node: Node): WrittenImport['when'] {
  const above = ancestorsOf(node)
  // An `else` has a node of its own between its block and the `if`.
  const conditions = above.filter((_, at) => above[at - 1]?.type === 'block').map(conditionOf)
  if (conditions.some((each) => /^(\w+\.)?TYPE_CHECKING$|^False$/.test(each))) return 'types'

  const isInFunction = above.some(({ type }) => type === 'function_definition')
  return isInFunction || conditions.some((each) => mainGuard.test(each)) ? 'later' : 'load'
}

/** Those in `__all__`, or without one, all whose names begin with no underscore. */
function publicOnes(statements: Node[]): ExportedSymbol[] {
  const defined = new Map(statements.flatMap(definedBy).map((each) => [each.name, each]))
  const lists = statements.filter((each) => definedBy(each)[0]?.name === '__all__')
  if (lists.length === 0) return [...defined.values()].filter(({ name }) => !name.startsWith('_'))

  return lists
    .flatMap((list) => allOfType(list, 'string_content'))
    .map((name) => defined.get(name.text) ?? symbolOf(name, 're-export', name.text))
}

function definedBy(node: Node): ExportedSymbol[] {
  switch (node.type) {
    case 'function_definition':
      return [symbolOf(node, 'function')]
    case 'class_definition':
      return [symbolOf(node, 'class')]
    case 'type_alias_statement':
      return [symbolOf(node, 'type', fieldText(node, 'left').split('[')[0])]
    case 'decorated_definition':
    case 'expression_statement':
      return childrenOf(node).flatMap(definedBy)
    case 'assignment':
    case 'augmented_assignment':
      return fieldsOf(node, 'left')
        .flatMap((left) => (left.type === 'pattern_list' ? childrenOf(left) : left))
        .filter(({ type }) => type === 'identifier')
        .map((name) => symbolOf(name, 'value', name.text))
    default:
      return []
  }
}
