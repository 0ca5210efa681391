import type { z } from 'zod'
import { CroftError } from '../contract/index.ts'
import { plural } from './text.ts'

/** The code that Node or SQLite put on an error, such as ENOENT or SQLITE_BUSY. */
export function systemCode(error: unknown): string | undefined {
  const code: unknown = error instanceof Error && 'code' in error ? error.code : undefined
  return typeof code === 'string' ? code : undefined
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Whether an error says only that the path does not exist. */
export function isMissing(error: unknown): boolean {
  const code = systemCode(error)
  return code === 'ENOENT' || code === 'ENOTDIR'
}

/** Undefined where the path does not exist. Any other failure stays a failure. */
export async function unlessMissing<Value>(attempt: Promise<Value>): Promise<Value | undefined> {
  try {
    return await attempt
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}

/** For a parser that makes an Error of every stray character, whose traces would take seconds. */
export function withoutStackTraces<Result>(work: () => Result): Result {
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = 0
  try {
    return work()
  } finally {
    Error.stackTraceLimit = stackTraceLimit
  }
}

// SQLite reports SHMSIZE when there is no room to grow its shared-memory file.
const fullDiskCodes = new Set(['ENOSPC', 'EDQUOT', 'SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE'])

/** Names any thrown value. What nobody expected becomes `internal`, with its cause. */
export function toCroftError(cause: unknown): CroftError {
  if (cause instanceof CroftError) return cause

  const code = systemCode(cause) ?? ''
  if (fullDiskCodes.has(code)) {
    return new CroftError('disk_full', 'The disk is full, and Croft needs room to do that.', {
      remedy: 'Free some space and try again.',
      cause,
    })
  }
  if (code.startsWith('SQLITE_READONLY')) {
    return new CroftError('home_read_only', 'The database is read-only, so nothing was changed.', {
      remedy: "Check the home's disk and permissions, and start Croft again.",
      cause,
    })
  }
  if (/^SQLITE_(CORRUPT|NOTADB|IOERR|CANTOPEN)/.test(code) || lacksTable(cause)) {
    return new CroftError('home_damaged', `The database cannot be used: ${messageOf(cause)}.`, {
      remedy: 'Run croft doctor.',
      cause,
    })
  }
  if (cause instanceof Error && 'syscall' in cause) {
    return new CroftError('file_error', `The system refused: ${cause.message}.`, { cause })
  }
  return new CroftError('internal', `Croft met an unexpected error: ${messageOf(cause)}`, { cause })
}

function lacksTable(error: unknown): boolean {
  const sign = /^(no such table|vtable constructor failed|invalid fts5 file format)/
  return systemCode(error) === 'SQLITE_ERROR' && sign.test(messageOf(error))
}

/** Parses what came from outside, or fails with one line that names each wrong field. */
export function parseInput<Value>(schema: z.ZodType<Value>, input: unknown, what: string): Value {
  const result = tryToParse(schema, input, what)
  if (result.success) return result.data

  const faults = result.error.issues.slice(0, 3).map(({ path, message }) => {
    const fault = message.replace(/^Invalid (input|option): /, '')
    return path.length > 0 ? `${path.join('.')}: ${fault}` : fault
  })
  throw new CroftError('invalid_input', `Wrong input for ${what} (${faults.join('; ')}).`)
}

const units: Partial<Record<string, string>> = { string: 'character', array: 'item' }

/** Plain words for a bound that was passed. A schema's own message comes before these. */
function describeBound(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return undefined
  const [bound, within, beyond] =
    issue.code === 'too_small'
      ? [issue.minimum, 'at least', 'more than']
      : [issue.maximum, 'at most', 'less than']
  const relation = issue.inclusive === false ? beyond : within
  const unit = units[issue.origin]
  return unit
    ? `must have ${relation} ${plural(Number(bound), unit)}`
    : `must be ${relation} ${bound}`
}

/** A schema for any JSON recurses as deep as its input goes. */
function tryToParse<Value>(schema: z.ZodType<Value>, input: unknown, what: string) {
  try {
    return schema.safeParse(input, { error: describeBound })
  } catch (cause) {
    if (!(cause instanceof RangeError && cause.message.includes('call stack'))) throw cause
    throw new CroftError('too_large', `The input for ${what} is nested too deeply.`, { cause })
  }
}
