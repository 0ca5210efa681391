import {
  CroftError,
  describeValue,
  type FieldName,
  isOn,
  senseFields,
  type SenseValue,
} from '../../../contract/index.ts'

/** The first stage: what a source says, not yet checked. Times are milliseconds since 1970. */
export interface SenseEvent {
  source: string
  field: FieldName
  value: SenseValue | boolean
  at: number
}

/** The second stage: an event that passed, with the weight that its source has. */
export interface Evidence extends SenseEvent {
  value: SenseValue
  weight: number
  /** For the grip: the six raw readings, and their deflections. */
  raw?: number[]
  channels?: number[]
}

/** No source is certain, so that agreement can always add and disagreement never erases. */
export const weights = { computer: 0.9, outside: 0.7 }

/** Two levels this close say the same. */
const tolerance = 0.1
const largestCount = 1e9

export function toEvidence(event: SenseEvent, weight: number): Evidence {
  return { ...event, value: checkedValue(event.field, event.value), weight }
}

export function checkedValue(field: FieldName, given: SenseEvent['value']): SenseValue {
  const { kind, choices } = senseFields[field]
  const value = kind === 'switch' && typeof given === 'boolean' ? Number(given) : given
  const refusal = (takes: string) =>
    new CroftError('invalid_input', `"${field}" takes ${takes}, not ${shown(given)}.`)

  if (choices) {
    if (typeof value === 'string' && choices.includes(value)) return value
    throw refusal(`one of ${choices.join(', ')}`)
  }
  if (kind === 'count') {
    if (Number.isInteger(value) && Number(value) >= 0 && Number(value) <= largestCount)
      return Number(value)
    throw refusal('a whole number, 0 or more')
  }
  if (typeof value === 'number' && value >= 0 && value <= 1) return value
  if (kind === 'switch') throw refusal('true, false or a number from 0 to 1')
  throw refusal(`a number from 0 to 1 (0.6 is ${describeValue(field, 0.6)})`)
}

const shown = (value: unknown) => (typeof value === 'string' ? `"${value}"` : String(value))

export function saySame(field: FieldName, one: SenseValue, other: SenseValue): boolean {
  const { kind } = senseFields[field]
  if (kind === 'switch') return isOn(one) === isOn(other)
  if (kind !== 'level') return one === other
  // 0.8 - 0.7 is a little over 0.1 in floating point.
  return Math.abs(Number(one) - Number(other)) <= tolerance + 1e-9
}
