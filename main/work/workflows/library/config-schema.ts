import { runInNewContext } from 'node:vm'
import { z } from 'zod'
import { messageOf } from '../../../base/failures.ts'
import { excerpt } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import type { Config, CustomStep } from '../definition.ts'
import { libraryLimits } from './limits.ts'

/** Throws unless it is a JSON Schema that a config can be held against. */
export function requireSchema(schema: Config): void {
  if (schema.type !== undefined && schema.type !== 'object') {
    throw new CroftError(
      'invalid_input',
      'A config is a mapping, so its schema’s type is "object".',
    )
  }
  issuesOf(schema, {})
}

/** `isOpen` tells a value that is not known yet, such as a template, and so may be anything. */
export function checkCustomConfig(
  { name, configSchema }: CustomStep,
  config: Config,
  isOpen: (value: unknown) => boolean = () => false,
): void {
  if (configSchema === null) return

  const faults = issuesOf(configSchema, config).flatMap(({ code, path, message }) => {
    const value = path.reduce<unknown>(
      (holder, key) => (holder instanceof Object ? Reflect.get(holder, key) : holder),
      config,
    )
    if (isOpen(value) || (code === 'invalid_union' && holdsAny(value, isOpen))) return []

    const fault = value === undefined ? 'it is missing' : message.replace(/^Invalid \w+: /, '')
    return path.length > 0 ? `${path.join('.')}: ${fault}` : fault
  })
  if (faults.length === 0) return

  const cause = excerpt(faults.slice(0, 3).join('; '), 400)
  throw new CroftError('invalid_input', `Wrong config for ${name} (${cause}).`)
}

function holdsAny(value: unknown, isOpen: (value: unknown) => boolean): boolean {
  if (!(value instanceof Object)) return isOpen(value)
  return Object.values(value).some((inner) => holdsAny(inner, isOpen))
}

function issuesOf(schema: Config, config: Config): z.core.$ZodIssue[] {
  const check = () => {
    // A registry of its own, or every schema with an id would stay in the global one.
    const compiled = z.fromJSONSchema({ type: 'object', ...schema }, { registry: z.registry() })
    return compiled.safeParse(config).error?.issues ?? []
  }

  try {
    // Nothing else can interrupt a regular expression.
    const timeout = libraryLimits.schemaCheckMs
    return runInNewContext('check()', { check }, { timeout }) as ReturnType<typeof check>
  } catch (cause) {
    throw new CroftError(
      'invalid_input',
      `The config schema cannot be used: ${messageOf(cause)}.`,
      {
        cause,
      },
    )
  }
}
