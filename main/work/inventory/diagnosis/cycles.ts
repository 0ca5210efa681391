import type { ProjectFinding } from '../../../contract/index.ts'
import type { Module } from '../facts.ts'
import { rustScopeOf } from '../linking/rust.ts'
import { type Graph, knotsIn, shortestLoop } from './knots.ts'

interface Edge {
  module: Module
  line: number
}

const mostNamed = { inLoop: 50, beside: 10 }
const units: Record<string, string> = { Go: 'packages', 'C#': 'namespaces' }

/** One finding for each knot, however many loops run through it. */
export function cyclesIn(modules: Module[]): ProjectFinding[] {
  const graph: Graph<Edge> = new Map()

  for (const module of modules) {
    // Go's outside tests lie in a package's folder, and may import what imports it.
    if (module.isTest && module.unit !== module.path) continue
    const edges = graph.get(module.unit) ?? new Map<string, Edge>()
    graph.set(module.unit, edges)
    for (const { target, when, line } of module.imports) {
      if (target === undefined || when !== 'load' || edges.has(target)) continue
      if (!isFamily(module, target)) edges.set(target, { module, line })
    }
  }
  return knotsIn(graph).flatMap((knot) => findingOf(knot, shortestLoop(graph, knot)))
}

/** In Rust and C# a parent and its child are meant to know each other. */
function isFamily({ language, unit }: Module, target: string): boolean {
  const areNested = (mark: string, one: string, other: string) =>
    !one || !other || (one + mark).startsWith(other + mark) || other.startsWith(one + mark)

  if (language === 'Rust') return areNested('/', rustScopeOf(unit), rustScopeOf(target))
  if (language === 'C#') return areNested('.', unit, target)
  return language === 'Python' && unit === target
}

function findingOf(knot: string[], loop: Edge[]): ProjectFinding[] {
  const [first] = loop
  if (!first) return []

  const { language, path } = first.module
  const steps = loop.map(({ module: { unit, path: file } }) =>
    unit === file ? file : `${unit} (${file})`,
  )
  const inLoop = new Set(loop.map(({ module }) => module.unit))
  const others = knot.filter((unit) => !inLoop.has(unit))
  const between = units[language] ? ` between ${units[language]}` : ''
  const way = [...cut(steps, mostNamed.inLoop), first.module.unit].join(' → ')
  const more =
    others.length > 0 ? ` Also caught in it: ${cut(others, mostNamed.beside).join(', ')}.` : ''

  const message = `Import cycle${between}: ${way}.${more}`
  return [{ rule: 'import-cycle', message, path, line: first.line }]
}

function cut(names: string[], most: number): string[] {
  if (names.length <= most) return names
  return [...names.slice(0, most), `${(names.length - most).toLocaleString('en')} more`]
}
