// All that a program can rely on, as plain data, and what would break such a program.
import { z } from 'zod'
import { systemClock } from '../../main/base/clock.ts'
import { croftEvent, httpStatusOf, limits, methods } from '../../main/contract/index.ts'
import { createRoutes } from '../../main/hosts/server/routes.ts'
import { leafTypes } from '../../main/work/workflows/definition.ts'
import { everyCommand } from '../support/commands.ts'

const schemaOf = (schema, io) => z.toJSONSchema(schema, { io, unrepresentable: 'any' })
const mapValues = (table, change) =>
  Object.fromEntries(Object.entries(table).map(([name, value]) => [name, change(value)]))

/** `tools` are the functions in a request to a model. */
export function surfaceOf(tools) {
  const { routes } = createRoutes({ runtime: {}, clock: systemClock })
  return {
    methods: mapValues(methods, ({ access, input, output }) => ({
      access,
      input: schemaOf(input, 'input'),
      output: schemaOf(output, 'output'),
    })),
    events: Object.fromEntries(
      croftEvent.options.map((event) => [event.shape.type.value, schemaOf(event, 'output')]),
    ),
    tools: Object.fromEntries(tools.map(({ name, parameters }) => [name, parameters])),
    commands: Object.fromEntries(
      everyCommand().map(({ name, command }) => [name, asSchema(command)]),
    ),
    errors: httpStatusOf,
    limits,
    names: [
      ...routes.map(({ method, path }) => `${method} ${path}`),
      ...leafTypes.map((type) => `step ${type}`),
    ],
  }
}

/** A command's arguments, by their places, and its options. */
function asSchema({ registeredArguments, options }) {
  const given = [
    ...registeredArguments.map((argument, at) => [
      `argument ${at + 1}`,
      argument.required,
      argument,
    ]),
    ...options.flatMap((option) =>
      [option.short, option.long].filter(Boolean).map((flag) => [flag, option.mandatory, option]),
    ),
  ]
  const valueOf = (it) => ({
    type: it.isBoolean?.() ? 'boolean' : it.variadic ? 'array' : 'string',
    enum: it.argChoices,
  })
  return {
    type: 'object',
    properties: Object.fromEntries(given.map(([name, , it]) => [name, valueOf(it)])),
    required: given.filter(([, isRequired]) => isRequired).map(([name]) => name),
  }
}

/** Each may call all that the one before may. */
const widening = ['owner', 'adult', 'person']

export function breaksBetween(then, now) {
  const each = (kind, check) =>
    Object.entries(then[kind]).flatMap(([name, was]) =>
      Object.hasOwn(now[kind], name) ? check(was, now[kind][name], name) : `${name} is gone`,
    )
  const isAsOpen = (was, is) =>
    was === is ||
    (widening.includes(was) &&
      (widening.indexOf(is) > widening.indexOf(was) || !widening.includes(is)))

  return [
    ...each('methods', (was, is, name) => [
      ...(isAsOpen(was.access, is.access) ? [] : [`${name} is no longer open to ${was.access}`]),
      ...breaksIn('input', was.input, is.input, name),
      ...breaksIn('output', was.output, is.output, `${name} →`),
    ]),
    ...each('events', (was, is, name) => breaksIn('output', was, is, name)),
    ...each('tools', (was, is, name) => breaksIn('input', was, is, name)),
    ...each('commands', (was, is, name) => breaksIn('input', was, is, `croft ${name}`)),
    ...each('errors', (was, is, name) => (was === is ? [] : `${name} has another status`)),
    ...each('limits', (was, is, name) => (is >= was ? [] : `${name} is lower`)),
    ...then.names.filter((name) => !now.names.includes(name)).map((name) => `${name} is gone`),
  ]
}

function membersOf(schema) {
  const members = schema.anyOf ?? schema.oneOf
  return members
    ? members.flatMap(membersOf)
    : [schema.type].flat().map((type) => ({ ...schema, type }))
}

const valuesOf = (schema) => schema.enum ?? ('const' in schema ? [schema.const] : undefined)

/**
 * An input must take all that it took. An output must give all that it gave, in the same types. It
 * may gain fields, values of an enumeration, and kinds of object in a union.
 */
function breaksIn(side, was, is, place) {
  const [before, after] = [membersOf(was), membersOf(is)]
  const fits = (narrow, wide) =>
    wide.type === undefined ||
    narrow.type === wide.type ||
    (narrow.type === 'integer' && wide.type === 'number')
  const isLike = (one, other) => (side === 'input' ? fits(one, other) : fits(other, one))
  const unexpected =
    side === 'output' ? after.filter((member) => !before.some((old) => fits(member, old))) : []

  const lost = before.flatMap((member) => {
    const candidates = after
      .filter((other) => isLike(member, other))
      .map((other) => breaksInMember(side, member, other, place))
    const [fewest] = candidates.sort((one, other) => one.length - other.length)
    return fewest ?? (side === 'input' ? `${place} no longer takes ${member.type}` : [])
  })
  return [...lost, ...unexpected.map(({ type }) => `${place} may now be ${type}`)]
}

function breaksInMember(side, was, is, place) {
  const [oldValues, values] = [valuesOf(was), valuesOf(is)]
  const [neededBefore, needed] = [was.required ?? [], is.required ?? []]
  const inner = (key) =>
    typeof was[key] === 'object' && typeof is[key] === 'object'
      ? breaksIn(side, was[key], is[key], `${place}[]`)
      : []

  return [
    ...(values ? (oldValues ?? (side === 'input' ? ['any value'] : [])) : [])
      .filter((value) => !values.includes(value))
      .map((value) => `${place} has lost ${value}`),
    ...Object.entries(was.properties ?? {}).flatMap(([name, field]) =>
      is.properties?.[name]
        ? breaksIn(side, field, is.properties[name], `${place} ${name}`)
        : `${place} ${name} is gone`,
    ),
    ...(side === 'input'
      ? [
          ...needed
            .filter((name) => !neededBefore.includes(name))
            .map((name) => `${place} now needs ${name}`),
          ...tighterIn(was, is, place),
        ]
      : neededBefore
          .filter((name) => is.properties?.[name] && !needed.includes(name))
          .map((name) => `${place} may now lack ${name}`)),
    ...inner('items'),
    ...inner('additionalProperties'),
  ]
}

function tighterIn(was, is, place) {
  const raised = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'].filter(
    (bound) => is[bound] > (was[bound] ?? -Infinity),
  )
  const lowered = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'].filter(
    (bound) => is[bound] < (was[bound] ?? Infinity),
  )
  const changed = ['pattern', 'format', 'default'].filter(
    (key) =>
      (key === 'default' ? key in was : key in is) &&
      JSON.stringify(was[key]) !== JSON.stringify(is[key]),
  )
  return [...raised, ...lowered, ...changed].map((key) => `${place} has another ${key}`)
}
