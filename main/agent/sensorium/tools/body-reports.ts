import {
  type BeliefView,
  type ChronologyEntry,
  describeSeconds,
  describeValue,
  type FieldName,
} from '../../../contract/index.ts'

/** People name their sources, and a name stays a name. */
const quoted = (name: string) => JSON.stringify(name)

export function reportBelief(field: FieldName, belief: BeliefView): string {
  const { value, confidence, ageSeconds, isStale, trend, sources, conflicts, channels } = belief
  if (value === null)
    return `${field}: ${belief.isAbsent ? 'absent' : 'unknown'}. ${belief.why ?? ''}`

  const facts = [
    `confidence ${confidence.toFixed(2)}`,
    `${describeSeconds(ageSeconds ?? 0)} old`,
    isStale && 'STALE',
    trend,
    `so for ${describeSeconds(belief.persistenceSeconds ?? 0)}`,
    channels && `gauges ${channels.join(' ')}`,
    `from ${sources.map(quoted).join(' and ')}`,
    ...conflicts.map(
      (other) => `but ${quoted(other.source)} says ${describeValue(field, other.value)}`,
    ),
  ]
  return `${field}: ${describeValue(field, value)} (${facts.filter(Boolean).join(', ')})`
}

export function reportEntry({ at, kind, text, agent, replay }: ChronologyEntry): string {
  if (replay !== undefined) return `${at} ${kind} [a replay, not the world] ${text}`
  if (agent !== undefined) return `${at} ${kind} [by ${quoted(agent)}, not evidence] ${text}`
  return `${at} ${kind} ${text}`
}
