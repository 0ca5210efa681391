import { isObject } from '../../../base/json.ts'

// No vendor publishes a schema, so any field may be missing or of another type.

export type Fields = Partial<Record<string, unknown>>

export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {}
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : []
}

/** The first of these that is text and not blank. */
export function textOf(...values: unknown[]): string {
  return (
    values.find((value): value is string => typeof value === 'string' && /\S/.test(value)) ?? ''
  )
}

export function idOf(value: unknown): string {
  return typeof value === 'number' ? String(value) : textOf(value)
}

const latestMoment = Date.UTC(2200, 0)

/** From Unix seconds or milliseconds, or ISO 8601. Without a zone it is UTC, as the vendors mean it. */
export function momentOf(value: unknown): string | undefined {
  const text = idOf(value)
  const number = Number(text)
  const time = Number.isNaN(number)
    ? Date.parse(/\d:\d\d(\.\d+)?$/.test(text) && !/[+-]\d\d:\d\d$/.test(text) ? `${text}Z` : text)
    : Math.round(number < 1e11 ? number * 1000 : number)
  return time > 0 && time < latestMoment ? new Date(time).toISOString() : undefined
}
