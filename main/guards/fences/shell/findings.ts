import type { CroftError } from '../../../contract/index.ts'
import { useTheDoor } from '../territory.ts'

export const limits = {
  lineBytes: 100_000,
  /** Of blocks, substitutions, calls, wrappers and nested shells. */
  depth: 64,
  /** Ways the line may have gone that are kept apart. More are merged. */
  states: 64,
  /** Words from one word's braces. */
  braceWords: 1024,
  /** Characters in one value. */
  valueLength: 200_000,
  /** In units of about a microsecond. */
  work: 250_000,
}

/** Ends the reading of a line. */
export class Finding extends Error {
  readonly verdict: 'refuse' | 'unsure'
  readonly code: string

  constructor(verdict: 'refuse' | 'unsure', code: string, reason: string) {
    super(reason)
    this.verdict = verdict
    this.code = code
  }
}

export function refusal(code: string, reason: string): Finding {
  const door = reason.includes('soul_vault') ? '' : ` ${useTheDoor}`
  return new Finding('refuse', code, reason + door)
}

/** In the file fence's own words. */
export function fenced({ message, remedy }: CroftError): Finding {
  return refusal('fenced', remedy ? `${message} ${remedy}` : message)
}

export function tooDeep(): Finding {
  return refusal('too_deep', `The line nests more than ${limits.depth} deep. Split it up.`)
}

export const doubts = {
  unknown_path: 'The line uses a path that is known only once it runs.',
  unknown_command: 'The line runs a command that is known only once it runs.',
  may_walk: 'A program in the line could find its own way into a vault.',
  too_complex: 'The line has more branches, words or files than the fence follows.',
}

export type Doubt = keyof typeof doubts

export function unsure(doubt: Doubt): Finding {
  return new Finding('unsure', doubt, doubts[doubt])
}

/** Takes from a line's allowance of work, and throws once that is used up. */
export type Spend = (work: number) => void

export function createBudget(): Spend {
  let left = limits.work
  return (work) => {
    left -= work
    if (left < 0) throw unsure('too_complex')
  }
}
