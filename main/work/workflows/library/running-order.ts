import { invalid, type Line, quote, suggest } from './problems.ts'

export interface Ordered {
  id: string
  depends: string[]
  dependsLine: Line
}

/** As written, except that a step waits until those that it depends on have had their turn. */
export function runningOrder<Entry extends Ordered>(written: Entry[]): Entry[] {
  requireKnown(written)

  const waiting = new Map(written.map((entry) => [entry.id, entry]))
  const ordered: Entry[] = []
  const isReady = ({ depends }: Entry) => !depends.some((id) => waiting.has(id))

  while (waiting.size > 0) {
    const next = [...waiting.values()].find(isReady)
    if (next === undefined) throw circleAmong(waiting)
    waiting.delete(next.id)
    ordered.push(next)
  }
  return ordered
}

function requireKnown(entries: Ordered[]): void {
  const ids = new Set(entries.map(({ id }) => id))
  for (const { id, depends, dependsLine } of entries) {
    const unknown = depends.find((other) => !ids.has(other))
    if (unknown === undefined) continue

    const others = [...ids].filter((other) => other !== id)
    const cause = `The step "${id}" depends on ${quote(unknown)}, which is no step of the same list.`
    throw invalid(dependsLine, cause, suggest(unknown, others))
  }
}

/** Each of them waits for another of them, so following the waits comes round. */
function circleAmong(waiting: Map<string, Ordered>): Error {
  const trail: Ordered[] = []
  let [entry] = waiting.values()
  while (entry && !trail.includes(entry)) {
    trail.push(entry)
    entry = entry.depends.map((id) => waiting.get(id)).find(Boolean)
  }

  const circle = trail.slice(trail.findIndex((each) => each === entry))
  const ids = [...circle, ...circle.slice(0, 1)].map(({ id }) => id).join(' → ')
  return invalid(entry?.dependsLine ?? null, `Steps depend on each other in a cycle: ${ids}.`)
}
