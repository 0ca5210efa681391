import type { OutlinedStep } from '../../../main/contract/index.ts'

/** A `depends`, drawn beside a list of steps from one row down to another. */
export interface Edge {
  from: number
  to: number
  /** How far from the steps it runs. Edges that pass the same rows have different lanes. */
  lane: number
}

/** Beyond this, edges share the outermost lane, or they would crowd out the steps. */
const mostLanes = 5

/** Short edges lie nearest to the steps, so that few cross. */
export function edgesOf(steps: Pick<OutlinedStep, 'id' | 'depends'>[]): Edge[] {
  const rows = new Map(steps.map(({ id }, row) => [id, row]))
  const spans = steps
    .flatMap(({ depends }, to) => depends.map((id) => ({ from: rows.get(id) ?? to, to })))
    .filter(({ from, to }) => from < to)
    .sort((one, other) => one.to - one.from - (other.to - other.from))

  const lanes: Edge[][] = Array.from({ length: mostLanes }, () => [])
  for (const { from, to } of spans) {
    const free = lanes.findIndex((edges) =>
      edges.every((edge) => edge.to <= from || to <= edge.from),
    )
    const lane = free === -1 ? mostLanes - 1 : free
    lanes[lane]?.push({ from, to, lane })
  }
  return lanes.flat()
}

/** The lines of YAML that a step takes up, without the indentation that they share. */
export function excerptAt(yaml: string, line: number): string {
  const [first = '', ...rest] = yaml.split(/\r\n|\r|\n/).slice(line - 1)
  const margin = first.search(/\S/)
  const keysBegin = first.search(/[^\s-]/)

  const end = rest.findIndex((text) => /\S/.test(text) && text.search(/\S/) < keysBegin)
  const lines = [first, ...(end === -1 ? rest : rest.slice(0, end))]
  return lines
    .map((text) => text.slice(margin))
    .join('\n')
    .trimEnd()
}
