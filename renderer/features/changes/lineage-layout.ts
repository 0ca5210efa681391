import type { LineageNode } from '../../../main/contract/index.ts'

export const nodeSize = { width: 200, height: 52 }
const gap = { x: 24, y: 22 }

export interface Placed extends LineageNode {
  x: number
  y: number
}

export interface Picture {
  nodes: Placed[]
  edges: { key: string; path: string; isCurrent: boolean }[]
  width: number
  height: number
}

/** Each node lies one row under the lowest that it came from. What is current keeps to the left. */
export function layOut(lineage: LineageNode[]): Picture {
  const rowOf = new Map<string, number>()
  for (const { key, from } of lineage)
    rowOf.set(key, Math.max(-1, ...from.map((earlier) => rowOf.get(earlier) ?? -1)) + 1)

  const rows = Map.groupBy(lineage, ({ key }) => rowOf.get(key) ?? 0)
  const nodes = [...rows].flatMap(([row, own]) =>
    own
      .toReversed()
      .sort((one, other) => Number(other.isCurrent) - Number(one.isCurrent))
      .map((node, column) => {
        return { ...node, x: column * (nodeSize.width + gap.x), y: row * (nodeSize.height + gap.y) }
      }),
  )
  const edges = nodes.flatMap((node) =>
    nodes
      .filter(({ key }) => node.from.includes(key) && !isImplied(key, node, nodes))
      .map((earlier) => ({
        key: `${earlier.key} ${node.key}`,
        path: pathBetween(earlier, node),
        isCurrent: earlier.isCurrent && node.isCurrent,
      })),
  )
  const reach = (along: (node: Placed) => number) => Math.max(0, ...nodes.map(along))
  const width = reach(({ x }) => x + nodeSize.width)
  return { nodes, edges, width, height: reach(({ y }) => y + nodeSize.height) }
}

/** A later packet comes from a review and from the plan, which that review goes back to anyway. */
function isImplied(key: string, { from }: Placed, nodes: Placed[]): boolean {
  const ancestors = new Set(from.filter((other) => other !== key))
  for (const each of ancestors)
    for (const earlier of nodes.find((node) => node.key === each)?.from ?? [])
      ancestors.add(earlier)
  return ancestors.has(key)
}

function pathBetween(upper: Placed, lower: Placed): string {
  const [from, to] = [upper.x + nodeSize.width / 2, lower.x + nodeSize.width / 2]
  const [top, turn] = [upper.y + nodeSize.height, lower.y - gap.y]
  const middle = turn + gap.y / 2
  return `M${from} ${top}V${turn}C${from} ${middle} ${to} ${middle} ${to} ${lower.y}`
}
