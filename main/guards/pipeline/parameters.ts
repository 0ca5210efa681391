import { z } from 'zod'
import type { Tool } from './action.ts'

/** The JSON Schema of a tool's arguments, as models are shown it. */
export function parametersOf({ parameters, input }: Tool): Record<string, unknown> {
  if (parameters) return parameters

  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, { io: 'input' })
  return schema
}
