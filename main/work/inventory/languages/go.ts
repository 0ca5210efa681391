import type { ExportedSymbol } from '../../../contract/index.ts'
import type { Code } from '../facts.ts'
import {
  allOfType,
  childrenOf,
  fieldsOf,
  fieldText,
  lineOf,
  type Node,
  symbolOf,
} from './tree-sitter.ts'

export function readGo(root: Node): Code {
  const statements = childrenOf(root)
  const defined = statements.flatMap(definedBy)
  const functions = defined.flatMap(({ name, kind }) => (kind === 'function' ? name : []))
  // Such a file lies in a package's folder, and is no part of the package.
  const isApart = statements.some(
    (each) => each.type === 'comment' && /^\/\/(go:| \+)build (ignore|tools)\b/.test(each.text),
  )

  return {
    imports: allOfType(root, 'import_spec').map((each) => ({
      specifier: fieldText(each, 'path').slice(1, -1),
      line: lineOf(each),
      when: isApart ? 'later' : 'load',
    })),
    exports: defined.filter(({ name }) => name.split('.').every((part) => /^\p{Lu}/u.test(part))),
    tests: functions.filter((name) => /^(Test|Fuzz|Example)(?!\p{Ll}|Main$)/u.test(name)).length,
    isProgram: functions.includes('main'),
  }
}

function definedBy(node: Node): ExportedSymbol[] {
  switch (node.type) {
    case 'function_declaration':
      return [symbolOf(node, 'function')]
    case 'method_declaration': {
      const [type] = fieldsOf(node, 'receiver').flatMap((it) => allOfType(it, 'type_identifier'))
      return [symbolOf(node, 'method', `${type?.text ?? ''}.${fieldText(node, 'name')}`)]
    }
    case 'type_spec':
    case 'type_alias':
      return [symbolOf(node, 'type')]
    case 'const_spec':
    case 'var_spec':
      return fieldsOf(node, 'name').map((name) => symbolOf(name, 'value', name.text))
    case 'type_declaration':
    case 'const_declaration':
    case 'var_declaration':
    case 'var_spec_list':
      return childrenOf(node).flatMap(definedBy)
    default:
      return []
  }
}
