import type { Home } from '../../../base/home/index.ts'
import { CroftError, type Json } from '../../../contract/index.ts'
import { inMegabytes, runLimits } from './limits.ts'

function isDeeperThan(value: Json, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1))
}

export function tooLarge(what: string): CroftError {
  return new CroftError('too_large', `${what} is over ${inMegabytes(runLimits.valueBytes)}.`, {
    remedy: "Keep large data in a file, in the run's workspace or among its artifacts.",
  })
}

/** Returns its size as JSON. */
export function requireWithinLimits(value: Json, what: string): number {
  if (isDeeperThan(value, runLimits.valueDepth))
    throw new CroftError('too_large', `${what} is nested over ${runLimits.valueDepth} levels deep.`)

  const bytes = Buffer.byteLength(JSON.stringify(value))
  if (bytes > runLimits.valueBytes) throw tooLarge(`${what}, as JSON,`)
  return bytes
}

/** JSON in which a path to a run's folder survives the home's moving. */
export interface PortableJson {
  write(value: unknown): string
  /** Ordinary JSON, with the paths of this home. */
  expand(stored: string): string
  read(stored: string): Json
}

// It reads as "~runs", in an escape that JSON.stringify never writes.
const mark = String.raw`\u007eruns`
const markOrBackslash = /\\\\|\\u007eruns/g

export function portableJson(home: Home): PortableJson {
  const folder = JSON.stringify(home.runs).slice(1, -1)
  const expand = (stored: string) =>
    stored.replace(markOrBackslash, (found) => (found === mark ? folder : found))

  return {
    write: (value) => JSON.stringify(value).replaceAll(folder, mark),
    expand,
    read: (stored) => JSON.parse(expand(stored)) as Json,
  }
}
