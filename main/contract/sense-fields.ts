import { z } from 'zod'

/**
 * A `level` runs from 0 to 1 and has a trend. So does a `switch`, which is on from a half and has
 * none. A `count` is a whole number, and a `choice` one of some words.
 */
export interface SenseField {
  title: string
  kind: 'level' | 'switch' | 'count' | 'choice'
  halfLifeSeconds: number
  /** It tells whether someone is there, and so belongs to one person. */
  isPresence?: boolean
  /** The level that it should stay above, or below. */
  bound?: { side: 'floor' | 'ceiling'; at: number }
  choices?: string[]
  /** A switch's words for off and on. */
  words?: [string, string]
}

const level = (title: string, halfLifeSeconds = 30): SenseField => ({
  title,
  kind: 'level',
  halfLifeSeconds,
})
const count = (title: string): SenseField => ({ ...level(title), kind: 'count' })
const toggle = (title: string, words: [string, string], halfLifeSeconds = 30): SenseField => ({
  ...level(title, halfLifeSeconds),
  kind: 'switch',
  words,
})
const choice = (title: string, choices: string[], halfLifeSeconds = 30): SenseField => ({
  ...level(title, halfLifeSeconds),
  kind: 'choice',
  choices,
})
const presence = (field: SenseField): SenseField => ({ ...field, isPresence: true })

const table = {
  load: level('Processor load'),
  memory: level('Memory in use'),
  disk: { ...level('Disk in use'), bound: { side: 'ceiling', at: 1 } },
  charge: { ...level('Battery charge', 300), bound: { side: 'floor', at: 0.2 } },
  charging: toggle('Power', ['on battery', 'plugged in']),
  thermal: { ...level('Temperature', 120), bound: { side: 'ceiling', at: 0.8 } },
  network: choice('Network', ['none', 'wired', 'wireless', 'cellular', 'other']),
  usb: count('USB devices'),
  usb_mode: choice('USB mode', ['none', 'charging', 'host', 'device'], 600),
  displays: count('Displays'),
  light: level('Light', 120),
  attended: presence(toggle('Presence', ['away', 'here'], 20)),
  idle: presence(count('Idle time')),
  locked: presence(toggle('Screen lock', ['unlocked', 'locked'])),
  motion: presence(level('Motion', 60)),
  proximity: presence(toggle('Proximity', ['far', 'near'])),
  touch: presence(toggle('Touch', ['untouched', 'touched'], 10)),
  grip: presence(toggle('Grip', ['at rest', 'squeezed'])),
} satisfies Record<string, SenseField>

export type FieldName = keyof typeof table
export const senseFields: Record<FieldName, SenseField> = table
export const fieldNames = Object.keys(table) as FieldName[]
export const fieldName = z.enum(fieldNames)

export const senseValue = z.union([z.number(), z.string()])
export type SenseValue = z.infer<typeof senseValue>

export const trend = z.enum(['steady', 'rising', 'falling', 'rising fast', 'falling fast'])
export type Trend = z.infer<typeof trend>

export const gripFloor = 2500

export const isOn = (value: SenseValue): boolean => Number(value) >= 0.5

/** "43%", "61 °C", "plugged in". */
export function describeValue(name: FieldName, value: SenseValue | null): string {
  if (value === null) return 'unknown'
  const { kind, words } = senseFields[name]
  if (words) return words[isOn(value) ? 1 : 0]
  if (typeof value === 'string') return value
  if (name === 'idle') return describeSeconds(value)
  if (kind === 'count') return String(value)
  return `${Math.round(value * 100)}${name === 'thermal' ? ' °C' : '%'}`
}

/** In the largest unit of which there are at least two. */
export function describeSeconds(seconds: number): string {
  if (seconds < 120) return `${Math.round(seconds)} s`
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`
  if (seconds < 172_800) return `${Math.round(seconds / 3600)} h`
  return `${Math.round(seconds / 86_400)} days`
}
