// Grammars (GBNF) for a tool's arguments. The library's own would make every argument required.
import { isObject, jsonOrText } from '../../../base/json.ts'

type Schema = Record<string, unknown>

export interface ArgumentSyntax {
  grammar(schema: Schema): string
  /** Reads a whole text that the grammar admitted. */
  read(text: string, schema: Schema): unknown
}

const jsonRules = String.raw`
string ::= "\"" ([^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,14})
number ::= integer ("." [0-9]{1,15})? ([eE] [-+]? [0-9]{1,2})?
boolean ::= "true" | "false"
null ::= "null"
array ::= "[" (any (", " any)*)? "]"
object ::= "{" (string ": " any (", " string ": " any)*)? "}"
any ::= string | number | boolean | null | array | object
`
const jsonTypes = ['string', 'integer', 'number', 'boolean', 'null', 'array', 'object']

const closingTag = '</parameter>'
const taggedEnd = '</function>\n'
const taggedArgument = /<parameter=([^>]*)>\n([^]*?)\n<\/parameter>\n/g

/** GBNF escapes a text as JSON does. */
const literal = (text: string) => JSON.stringify(text)
const either = (rules: string[]) => `(${rules.join(' | ')})`

export const jsonArguments: ArgumentSyntax = {
  grammar: (schema) =>
    `root ::= ${jsonRule({ type: 'object', properties: {}, ...schema })}${jsonRules}`,
  read: jsonOrText,
}

/** `<parameter=name>`, then the value on lines of its own. A string needs no quotes or escapes. */
export const taggedArguments: ArgumentSyntax = {
  grammar(schema) {
    const { required, optional } = fieldsOf(schema, (name, field) =>
      [literal(`<parameter=${name}>\n`), taggedRule(field), literal(`\n${closingTag}\n`)].join(' '),
    )
    const more = optional.length > 0 ? [`${either(optional)}{0,${optional.length}}`] : []
    return [
      `root ::= ${[...required, ...more, literal(taggedEnd)].join(' ')}`,
      String.raw`lines ::= line ("\n" line)*`,
      `line ::= ${lineNotStartingWith(closingTag)}${jsonRules}`,
    ].join('\n')
  },

  read(text, schema) {
    const fields = propertiesOf(schema)
    const entries = [...text.matchAll(taggedArgument)].map(([, name = '', value = '']) => [
      name,
      isText(fields[name]) ? value : jsonOrText(value),
    ])
    return Object.fromEntries(entries) as unknown
  },
}

export function writeTagged(input: Record<string, unknown>): string {
  const tags = Object.entries(input).map(([name, value]) => {
    const text = typeof value === 'string' ? value : spacedJson(value)
    return `<parameter=${name}>\n${text}\n${closingTag}\n`
  })
  return tags.join('') + taggedEnd
}

/** The one spacing that the grammars admit, which is also how a call is replayed. */
function spacedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spacedJson).join(', ')}]`
  if (!isObject(value)) return JSON.stringify(value)

  const fields = Object.entries(value).map(
    ([name, field]) => `${JSON.stringify(name)}: ${spacedJson(field)}`,
  )
  return `{${fields.join(', ')}}`
}

/** Bounds, patterns and references are not expressed: the tool checks those when it is called. */
function jsonRule(schema: unknown): string {
  if (!isObject(schema)) return 'any'

  const { type, anyOf, oneOf, items, properties } = schema
  const values = valuesOf(schema)
  const choices = anyOf ?? oneOf
  if (values) return either(values.map((value) => literal(spacedJson(value))))
  if (Array.isArray(choices)) return either(choices.map(jsonRule))
  if (Array.isArray(type))
    return either(type.map((each: unknown) => jsonRule({ ...schema, type: each })))
  if (type === 'array') return `("[" (${jsonRule(items)} (", " ${jsonRule(items)})*)? "]")`
  if (type === 'object' && properties) return objectRule(schema)
  return jsonTypes.find((name) => name === type) ?? 'any'
}

function objectRule(schema: Schema): string {
  const { required, optional } = fieldsOf(
    schema,
    (name, field) => `${literal(`${JSON.stringify(name)}: `)} ${jsonRule(field)}`,
  )
  const start = required.join(' ", " ')
  if (optional.length === 0) return `("{" ${start} "}")`

  const more = `(", " ${either(optional)}){0,${optional.length}}`
  return `("{" ${required.length > 0 ? `${start} ${more}` : `(${either(optional)} ${more})?`} "}")`
}

function taggedRule(field: unknown): string {
  if (!isText(field)) return jsonRule(field)
  const values = valuesOf(field)
  return values ? either(values.map((value) => literal(String(value)))) : 'lines'
}

/** Required fields come first and in order. Optional ones follow, in whatever order the model likes. */
function fieldsOf(schema: Schema, ruleOf: (name: string, field: unknown) => string) {
  const names = Array.isArray(schema.required) ? schema.required : []
  const rules = (areRequired: boolean) =>
    Object.entries(propertiesOf(schema))
      .filter(([name]) => names.includes(name) === areRequired)
      .map(([name, field]) => ruleOf(name, field))
  return { required: rules(true), optional: rules(false) }
}

function propertiesOf({ properties }: Schema): Schema {
  return isObject(properties) ? properties : {}
}

function valuesOf(schema: Schema): unknown[] | undefined {
  if ('const' in schema) return [schema.const]
  return Array.isArray(schema.enum) && schema.enum.length > 0 ? schema.enum : undefined
}

/** A string that may also be null counts, since a tag cannot tell the two apart. */
function isText(field: unknown): field is Schema {
  if (!isObject(field)) return false
  const choices = field.anyOf ?? field.oneOf
  return Array.isArray(choices) ? choices.some(isText) : [field.type].flat().includes('string')
}

/** GBNF cannot say "not", so this spells out each way of departing from the marker. */
function lineNotStartingWith(marker: string): string {
  const first = marker.charAt(0)
  const departs = String.raw`[^${first}\n] [^\n]*`
  if (marker.length === 1) return `(${departs})?`
  return `(${departs} | ${literal(first)} ${lineNotStartingWith(marker.slice(1))})?`
}
