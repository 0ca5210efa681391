import type { Belief } from './beliefs.ts'
import type { Evidence } from './evidence.ts'

export type Point = [at: number, value: number]

/** What is kept of one field's past, in memory and bounded. Both lists are oldest first. */
export interface History {
  readings: Evidence[]
  plot: Point[]
}

const kept = { readings: 60, frames: 400, points: 180, plotMs: 3_600_000 }
const pointEveryMs = 1000

export function remember({ readings, plot }: History, evidence: Evidence, belief: Belief): void {
  readings.push(evidence)
  if (readings.length > (evidence.raw ? kept.frames : kept.readings)) readings.shift()

  const { at, value } = belief
  if (typeof value !== 'number') return
  const [beforeLastAt] = plot.at(-2) ?? [-Infinity]
  if (at - beforeLastAt < pointEveryMs || at <= (plot.at(-1)?.[0] ?? -Infinity)) plot.pop()
  plot.push([at, value])

  while (at - (plot[0]?.[0] ?? at) > kept.plotMs) plot.shift()
  if (plot.length > kept.points) plot.splice(0, plot.length, ...thinned(plot, kept.points * 0.75))
}

/** At most so many, evenly spread, with the first and the last. */
export function thinned<Item>(items: Item[], most: number): Item[] {
  if (items.length <= most) return [...items]
  const step = (items.length - 1) / (most - 1)
  const chosen = new Set(Array.from({ length: most }, (_, at) => Math.round(at * step)))
  return items.filter((_, at) => chosen.has(at))
}
