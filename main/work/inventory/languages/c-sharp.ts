import type { Code } from '../facts.ts'
import {
  allOfType,
  ancestorsOf,
  childrenOf,
  fieldText,
  lineOf,
  type Node,
  symbolOf,
} from './tree-sitter.ts'

const declared = ['class', 'struct', 'record', 'interface', 'enum', 'delegate', 'method']
const testMark = /(^|\.)(Fact|Theory|Test|TestCase|TestMethod|DataTestMethod)(Attribute)?$/

export function readCSharp(root: Node): Code {
  const declarations = allOfType(root, ...declared.map((kind) => `${kind}_declaration`))
  const methods = declarations.filter(({ type }) => type === 'method_declaration')
  const spaces = allOfType(root, 'namespace_declaration', 'file_scoped_namespace_declaration')
  const isMarked = (list: Node) =>
    list.type === 'attribute_list' &&
    childrenOf(list).some((each) => testMark.test(fieldText(each, 'name')))

  return {
    imports: allOfType(root, 'using_directive').map((each) => ({
      specifier: childrenOf(each).at(-1)?.text.split('<')[0] ?? '',
      line: lineOf(each),
      // A global one serves the whole project, whatever file it stands in.
      when: each.text.startsWith('global') ? 'later' : 'load',
    })),
    exports: declarations.filter(isPublic).flatMap((each) => {
      const owners = ancestorsOf(each).filter(({ type }) => declared.includes(kindOf({ type })))
      return owners.every(isPublic) ? symbolOf(each, kindOf(each), fullName(each, owners)) : []
    }),
    tests: methods.filter((each) => childrenOf(each).some(isMarked)).length,
    namespaces: [...new Set(spaces.filter(holdsTypes).map(namespaceName))],
    isProgram: methods.some((each) => fieldText(each, 'name') === 'Main'),
  }
}

const kindOf = ({ type }: Pick<Node, 'type'>) => type.replace(/_declaration$/, '')

const isNamespace = ({ type }: Node) => type === 'namespace_declaration'

const isPublic = (node: Node) =>
  childrenOf(node).some((each) => each.type === 'modifier' && each.text === 'public')

const fullName = (node: Node, owners: Node[]) =>
  [...owners.toReversed(), node].map((each) => fieldText(each, 'name')).join('.')

const namespaceName = (node: Node) => fullName(node, ancestorsOf(node).filter(isNamespace))

/** One that only wraps others is no more than the start of their names. */
function holdsTypes(space: Node): boolean {
  const inside = childrenOf(space.childForFieldName('body'))
  return !inside.some(isNamespace) || inside.some((each) => declared.includes(kindOf(each)))
}
