import { CroftError, type FieldName, type Squeeze } from '../../../contract/index.ts'
import { type Belief, withEvidence, withoutSources, withoutTrend, witnessesOf } from './beliefs.ts'
import type { Evidence } from './evidence.ts'
import { createReceptor, type Felt, type Frame, type Receptor } from './grip.ts'
import { type History, remember, thinned } from './history.ts'
import { isNear } from './known.ts'
import { type Edges, noEdges, type Notable, noteEdges } from './notables.ts'

/** What outlasts a restart. */
export type SavedBeliefs = Partial<Record<FieldName, { belief: Belief; edges: Edges }>>

export interface Burst {
  source: string
  weight: number
  frames: Frame[]
}

/** Beliefs about some fields, and the notables that evidence raises. It has no clock and no store. */
export interface Plexus {
  /** Refuses evidence that is older than its source's last. */
  take(evidence: Evidence): Notable[]
  takeFrames(burst: Burst): { notables: Notable[]; vetoed: number }
  belief(field: FieldName): Belief | undefined
  history(field: FieldName): History
  /** The readings that a notable about a field keeps. */
  behind(field: FieldName): Evidence[]
  lastHeard(field: FieldName, source: string): number | undefined
  /** The calibration of a source's newest frame. */
  sensitivityOf(source: string): number[] | undefined
  grip(): { state: Felt['state'] | 'unknown'; last: Squeeze | null }
  forget(isGone: (source: string) => boolean): void
  /** Time has jumped forwards. */
  interrupt(): void
  saved(): SavedBeliefs
}

const readingsPerNotable = 30
/** A squeeze's evidence begins this long before it crossed the floor. */
const onsetMs = 300

export function createPlexus(saved: SavedBeliefs = {}): Plexus {
  const fields = new Map(Object.entries(saved))
  const histories = new Map<FieldName, History>()
  const receptors = new Map<string, Receptor>()
  const sensitivities = new Map<string, number[]>()
  const grip: ReturnType<Plexus['grip']> = { state: 'unknown', last: null }
  const belief = (field: FieldName) => fields.get(field)?.belief

  function history(field: FieldName): History {
    const found = histories.get(field) ?? { readings: [], plot: [] }
    histories.set(field, found)
    return found
  }

  function behind(field: FieldName): Evidence[] {
    const { readings } = history(field)
    const all = readings.length > 0 ? readings : witnessesOf(belief(field))
    return all.slice(-readingsPerNotable)
  }

  const lastHeard = (field: FieldName, source: string) =>
    witnessesOf(belief(field)).find((witness) => witness.source === source)?.at

  function requireOrder(field: FieldName, source: string, at: number): void {
    const last = lastHeard(field, source) ?? -Infinity
    // Two readings may share a millisecond, but two frames cannot.
    if (at > last || (at === last && field !== 'grip')) return
    throw new CroftError(
      'invalid_input',
      `That is older than the source's last word on "${field}".`,
      {
        remedy: 'Send readings in the order in which they were taken.',
      },
    )
  }

  function take(evidence: Evidence): Notable[] {
    const { field } = evidence
    const before = fields.get(field)
    const next = withEvidence(before?.belief, evidence)
    const { edges, noted } = noteEdges(before?.edges ?? noEdges, next)
    fields.set(field, { belief: next, edges })
    remember(history(field), evidence, next)
    return noted.map((notable) => ({ ...notable, evidence: behind(field) }))
  }

  function notableOf({ edge }: Felt, { source, at }: Evidence): Notable[] {
    if (!edge || edge.kind === 'vetoed') return []
    const squeeze = edge.kind === 'release' ? edge.squeeze : undefined
    const from = at - (squeeze?.heldMs ?? 0) - onsetMs
    const frames = history('grip').readings.filter((it) => it.source === source && it.at >= from)
    const text = squeeze ? describeRelease(squeeze) : 'The grip was squeezed.'
    const evidence = thinned(frames, 2 * readingsPerNotable)
    return [{ kind: edge.kind, at, field: 'grip', text, squeeze, evidence }]
  }

  return {
    belief,
    history,
    behind,
    lastHeard,
    sensitivityOf: (source) => sensitivities.get(source),
    grip: () => ({ ...grip }),
    saved: () => Object.fromEntries(fields),

    take(evidence) {
      requireOrder(evidence.field, evidence.source, evidence.at)
      return take(evidence)
    },

    takeFrames({ source, weight, frames }) {
      if (frames[0]) requireOrder('grip', source, frames[0].at)
      const receptor = receptors.get(source) ?? createReceptor()
      receptors.set(source, receptor)

      let vetoed = 0
      const notables = frames.flatMap((frame) => {
        const { at, raw, sensitivity } = frame
        sensitivities.set(source, sensitivity)
        const felt = receptor(frame, isNear(belief('proximity'), at) === true)
        const { channels, state, edge } = felt
        const value = Number(state === 'squeezed')
        const evidence = { source, field: 'grip' as const, value, at, weight, raw, channels }
        take(evidence)
        grip.state = state
        if (edge?.kind === 'release') grip.last = edge.squeeze
        if (edge?.kind === 'vetoed') vetoed++
        return notableOf(felt, evidence)
      })
      return { notables, vetoed }
    },

    forget(isGone) {
      for (const [field, held] of fields) {
        const left = withoutSources(held.belief, isGone)
        if (left) fields.set(field, { ...held, belief: left })
        else fields.delete(field)
      }
      for (const [field, { readings, plot }] of histories) {
        const left = readings.filter(({ source }) => !isGone(source))
        histories.set(field, { readings: left, plot: belief(field) ? plot : [] })
      }
      for (const source of [...receptors.keys()].filter(isGone)) {
        receptors.delete(source)
        sensitivities.delete(source)
      }
      if (!belief('grip')) Object.assign(grip, { state: 'unknown', last: null })
    },

    interrupt() {
      for (const held of fields.values()) held.belief = withoutTrend(held.belief)
    },
  }
}

function describeRelease({ peak, strength, heldMs, releaseMs }: Squeeze): string {
  return (
    `A squeeze of ${peak} (${strength.toFixed(2)}× the floor) was held for ${heldMs} ms ` +
    `and let go in ${releaseMs} ms.`
  )
}
