/** Each node's neighbours, with what leads to each. */
export type Graph<Edge> = Map<string, Map<string, Edge>>

/** The sets of nodes that all reach one another (Tarjan), on a stack of its own for long chains. */
export function knotsIn(graph: Graph<unknown>): string[][] {
  const marks = new Map<string, { order: number; lowest: number; isOpen: boolean }>()
  const open: string[] = []
  const knots: string[][] = []

  function enter(node: string) {
    const mark = { order: marks.size, lowest: marks.size, isOpen: true }
    marks.set(node, mark)
    const ahead = (graph.get(node) ?? new Map<string, unknown>()).keys()
    return { node, mark, ahead, depth: open.push(node) - 1 }
  }

  function leave({ node, mark, depth }: ReturnType<typeof enter>): void {
    if (mark.lowest !== mark.order) return
    const knot = open.splice(depth)
    for (const closed of knot.flatMap((each) => marks.get(each) ?? [])) closed.isOpen = false
    if (knot.length > 1 || graph.get(node)?.has(node)) knots.push(knot.sort())
  }

  for (const start of graph.keys()) {
    const trail = marks.has(start) ? [] : [enter(start)]
    for (let step = trail.at(-1); step; step = trail.at(-1)) {
      const next = step.ahead.next().value
      const met = next === undefined ? undefined : marks.get(next)
      if (next === undefined) {
        trail.pop()
        leave(step)
        const before = trail.at(-1)?.mark
        if (before) before.lowest = Math.min(before.lowest, step.mark.lowest)
      } else if (!met) trail.push(enter(next))
      else if (met.isOpen) step.mark.lowest = Math.min(step.mark.lowest, met.order)
    }
  }
  return knots
}

/** The edges of the shortest way from a knot's first node back to itself. */
export function shortestLoop<Edge>(graph: Graph<Edge>, knot: string[]): Edge[] {
  const [start = ''] = knot
  const members = new Set(knot)
  const cameBy = new Map<string, { from: string; edge: Edge }>()
  const reached = [start]

  for (const from of reached) {
    for (const [to, edge] of graph.get(from) ?? []) {
      if (!members.has(to) || cameBy.has(to)) continue
      cameBy.set(to, { from, edge })
      reached.push(to)
    }
    if (cameBy.has(start)) break
  }

  const loop: Edge[] = []
  for (let step = cameBy.get(start); step;) {
    loop.push(step.edge)
    step = step.from === start ? undefined : cameBy.get(step.from)
  }
  return loop.reverse()
}
