import {
  type BeliefView,
  type EvidenceView,
  type FieldName,
  fieldNames,
  senseFields,
} from '../../contract/index.ts'
import type { SensoriumParts } from './parts.ts'
import {
  type Belief,
  confidenceAt,
  type Evidence,
  isStale,
  nearnessOf,
  trendOf,
} from './plexus/index.ts'

type Namer = (key: string) => string

const unknown: BeliefView = {
  value: null,
  confidence: 0,
  sources: [],
  conflicts: [],
  at: null,
  ageSeconds: null,
  isStale: false,
  trend: null,
  persistenceSeconds: null,
  nearness: null,
}

export function viewOfBelief(belief: Belief | undefined, now: number, nameOf: Namer): BeliefView {
  if (!belief) return unknown
  const { field, value, at, supporters, dissenters } = belief
  const ageMs = Math.max(0, now - at)
  const hasFaded = isStale(field, ageMs)
  // How it was moving says nothing about now.
  const perSecond = hasFaded ? null : belief.perSecond

  return {
    value,
    confidence: confidenceAt(belief, now),
    sources: supporters.map(({ source }) => nameOf(source)),
    conflicts: dissenters.map((other) => ({ source: nameOf(other.source), value: other.value })),
    at: new Date(at).toISOString(),
    ageSeconds: ageMs / 1000,
    isStale: hasFaded,
    trend: trendOf(perSecond),
    persistenceSeconds: (at - belief.settled.at) / 1000,
    nearness: nearnessOf({ field, value, perSecond }),
    channels: supporters[0]?.channels,
  }
}

export function viewOfEvidence({ source, at, ...rest }: Evidence, nameOf: Namer): EvidenceView {
  const { field, value, weight, raw, channels } = rest
  return {
    source: nameOf(source),
    field,
    value,
    at: new Date(at).toISOString(),
    weight,
    raw,
    channels,
  }
}

export function everyField<Value>(valueOf: (field: FieldName) => Value): Record<FieldName, Value> {
  const entries = fieldNames.map((field) => [field, valueOf(field)])
  return Object.fromEntries(entries) as Record<FieldName, Value>
}

/** What a person, or an agent of theirs, is told of a field. Looking changes nothing. */
export function viewFor(
  parts: SensoriumParts,
  personId: string,
  field: FieldName,
  now: number,
): BeliefView {
  const belief = parts.plexuses.of(personId, field)?.belief(field)
  if (belief) return viewOfBelief(belief, now, (key) => parts.sources.nameOf(key, personId))

  if (senseFields[field].isPresence && !parts.plexuses.hasPresence(personId))
    return { ...unknown, why: 'Presence is switched off.' }
  const source = parts.sources.seenBy(personId).find(({ fields }) => fields.includes(field))
  return {
    ...unknown,
    why: source?.problem ?? 'No source has reported it.',
    isAbsent: source?.isLacking === true,
  }
}
