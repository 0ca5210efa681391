import { type FieldName, senseFields } from '../../../contract/index.ts'

const staleBelow = 0.25

/** The share of a confidence that is left at this age. */
export function decay(field: FieldName, ageMs: number): number {
  return 0.5 ** (Math.max(0, ageMs) / 1000 / senseFields[field].halfLifeSeconds)
}

export function isStale(field: FieldName, ageMs: number): boolean {
  return decay(field, ageMs) < staleBelow
}

export function agree(confidence: number, weight: number): number {
  return confidence + (1 - confidence) * weight
}

export function disagree(confidence: number, weight: number): number {
  return confidence * (1 - weight)
}
