import { CroftError, type Json } from '../../../main/contract/index.ts'
import type { Definition } from './definitions.ts'

export const fieldKinds = {
  text: 'Text',
  number: 'Number',
  flag: 'Yes or no',
  list: 'List',
  json: 'JSON',
} as const
export type FieldKind = keyof typeof fieldKinds

/** One value of a run's input, as it is typed. */
export interface Field {
  name: string
  kind: FieldKind
  text: string
}

const kindsInSchema: Record<string, FieldKind> = {
  number: 'number',
  integer: 'number',
  boolean: 'flag',
  array: 'list',
  object: 'json',
}

export function isRecord(value: Json | undefined): value is Record<string, Json> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The fields that it reads, filled in from an earlier run's input. */
export function fieldsFor(definition: Definition, earlier?: Json): Field[] {
  const given = new Map(Object.entries(isRecord(earlier) ? earlier : {}))
  const wanted = 'yaml' in definition ? readByWorkflow(definition) : readByStep(definition)

  // Without a schema, an earlier run is all that tells which fields a step reads.
  const isUnknown = 'source' in definition && wanted.length === 0
  if (isUnknown) return [...given].map(([name, value]) => fieldOf(name, value))

  return wanted.map(([name, kind]) => {
    const value = given.get(name)
    return value === undefined ? { name, kind, text: '' } : fieldOf(name, value)
  })
}

function readByWorkflow({
  yaml,
  inputs,
}: {
  yaml: string
  inputs: string[]
}): [string, FieldKind][] {
  const lists = [...yaml.matchAll(/items: *["']?\{\{ *input\.([^\s.}[]+) *(?:\}\}|\?\?)/g)].map(
    ([, name]) => name,
  )
  return inputs.map((name) => [name, lists.includes(name) ? 'list' : 'text'])
}

function readByStep({
  source,
  configSchema,
}: {
  source: string
  configSchema: Record<string, Json> | null
}): [string, FieldKind][] {
  const properties = configSchema?.properties
  if (!isRecord(properties))
    return [...new Set(source.match(/(?<=\bconfig\.)\w+/g))].map((name) => [name, 'text'])

  return Object.entries(properties).map(([name, property]) => {
    const type = isRecord(property) && typeof property.type === 'string' ? property.type : ''
    return [name, kindsInSchema[type] ?? 'text']
  })
}

function fieldOf(name: string, value: Json): Field {
  if (typeof value === 'string' && !/[\r\n]/.test(value)) return { name, kind: 'text', text: value }
  if (typeof value === 'number') return { name, kind: 'number', text: String(value) }
  if (typeof value === 'boolean') return { name, kind: 'flag', text: value ? 'yes' : 'no' }
  if (Array.isArray(value) && value.length > 0 && value.every(isOneLine))
    return { name, kind: 'list', text: value.join('\n') }
  return { name, kind: 'json', text: JSON.stringify(value) }
}

function isOneLine(value: Json): value is string {
  return typeof value === 'string' && /^\S(.*\S)?$/.test(value)
}

/** An empty field is left out, so that the workflow's own default holds. */
export function inputOf(fields: Field[]): Record<string, Json> {
  const filled = fields.filter(({ text }) => text !== '')
  return Object.fromEntries(filled.map((field) => [field.name, valueOf(field)]))
}

function valueOf({ name, kind, text }: Field): Json {
  switch (kind) {
    case 'text':
      return text
    case 'flag':
      return text === 'yes'
    case 'list':
      return text.split('\n').flatMap((line) => line.trim() || [])
    case 'number':
      if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text)
      throw new CroftError('invalid_input', `“${name}” is not a number.`, {
        remedy: 'Write it like 12 or 0.5.',
      })
    case 'json':
      try {
        return JSON.parse(text) as Json
      } catch (cause) {
        throw new CroftError('invalid_input', `“${name}” is not valid JSON.`, {
          remedy: 'Mend it, or choose Text.',
          cause,
        })
      }
  }
}
