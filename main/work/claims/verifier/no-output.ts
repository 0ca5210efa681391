import { z } from 'zod'
import { CroftError, type Json } from '../../../contract/index.ts'
import type { Config, Expression } from '../../workflows/index.ts'
import { expressionsIn } from '../book/check-specs.ts'

const failure = z.object({ error: z.object({ message: z.string() }), output: z.never().optional() })

/**
 * Says why a check is refuted without being run: its subject failed, and the output is all that it
 * lacks. One that also lacks some of the input was not meant for that run.
 */
export function failedBeforeOutput(config: Config, seen: Json): string | undefined {
  const failed = failure.safeParse(seen).data
  if (!failed) return undefined

  const lacking = expressionsIn(config).filter((expression) => !hasValue(expression, seen))
  const paths = lacking.flatMap((expression) => expression.paths)
  if (paths.length === 0 || paths.some(([, field]) => field !== 'output')) return undefined
  return `It failed before it gave any output. ${failed.error.message}`
}

function hasValue(expression: Expression, seen: Json): boolean {
  try {
    expression.evaluate((name) => (name === 'subject' ? seen : undefined))
    return true
  } catch (error) {
    if (error instanceof CroftError) return false
    throw error
  }
}
