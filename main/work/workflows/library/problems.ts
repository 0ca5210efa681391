import { excerpt, fold, plural } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import { libraryLimits } from './limits.ts'

export type Line = number | null

/** A failure, and the line of the text that caused it. */
export class Problem extends Error {
  readonly line: Line
  readonly failure: CroftError

  constructor(line: Line, failure: CroftError) {
    super(failure.message)
    this.line = line
    this.failure = failure
  }
}

export function invalid(line: Line, message: string, remedy?: string): Problem {
  return new Problem(line, new CroftError('invalid_input', message, { remedy }))
}

export function tooLarge(line: Line, message: string, remedy?: string): Problem {
  return new Problem(line, new CroftError('too_large', message, { remedy }))
}

/** Gives a line to a failure that knows of none. */
export function atLineOf<Value>({ line }: { line: Line }, work: () => Value): Value {
  try {
    return work()
  } catch (error) {
    throw error instanceof CroftError ? new Problem(line, error) : error
  }
}

/** Gathers problems, so that one reading reports several. */
export class Problems {
  readonly found: Problem[] = []
  /** Repeats count, as an alias can repeat one fault thousands of times. */
  private met = 0

  /** Undefined where the work fails. A failure without a line of its own is put at `line`. */
  attempt<Value>(line: Line, work: () => Value): Value | undefined {
    if (this.met >= libraryLimits.problems) return undefined
    try {
      return atLineOf({ line }, work)
    } catch (error) {
      if (!(error instanceof Problem)) throw error
      this.add(error)
      return undefined
    }
  }

  add(problem: Problem): void {
    const isKnown = this.found.some(
      ({ line, message }) => line === problem.line && message === problem.message,
    )
    if (++this.met <= libraryLimits.problems && !isKnown) this.found.push(problem)
  }

  inOrder(): Problem[] {
    return this.found.toSorted((one, other) => (one.line ?? 0) - (other.line ?? 0))
  }

  /** The work's value, unless it or anything before it had a problem. Then it throws the first. */
  require<Value>(work: () => Value | undefined): Value {
    const value = this.attempt(null, work)
    const [first, ...rest] = this.inOrder()
    if (first === undefined) return value as Value

    const { code, message, remedy } = first.failure
    const more = rest.length > 0 ? [`(${plural(rest.length, 'more problem')} after this.)`] : []
    throw new CroftError(code, first.line === null ? message : `Line ${first.line}: ${message}`, {
      remedy: [remedy ?? [], more].flat().join(' ') || undefined,
    })
  }
}

const quotedCharacters = 60
const comparedCharacters = 30
const listedNames = 15

export function quote(text: string): string {
  return `"${excerpt(text, quotedCharacters)}"`
}

/** Names the one that was probably meant, or else what there is to choose from. */
export function suggest(written: string, known: readonly string[]): string | undefined {
  const typed = fold(written.slice(0, comparedCharacters))
  const slack = Math.max(1, Math.floor(typed.length / 3))
  const [nearest] = known
    .filter((name) => Math.abs(name.length - typed.length) <= slack)
    .map((name) => ({ name, distance: editDistance(typed, fold(name)) }))
    .sort((one, other) => one.distance - other.distance)

  if (nearest && nearest.distance <= slack) return `Did you mean "${nearest.name}"?`
  if (known.length === 0) return undefined
  const more = known.length > listedNames ? ' and more' : ''
  return `Choose from: ${known.slice(0, listedNames).join(', ')}${more}.`
}

/** Two letters that changed places count as one slip. */
function editDistance(from: string, to: string): number {
  const width = to.length + 1
  const table: number[] = []
  const at = (row: number, column: number) => table[row * width + column] ?? Infinity

  for (let row = 0; row <= from.length; row++) {
    for (let column = 0; column <= to.length; column++) {
      if (row === 0 || column === 0) {
        table.push(row + column)
        continue
      }
      const isSwap =
        column > 1 && from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1]
      table.push(
        Math.min(
          at(row - 1, column) + 1,
          at(row, column - 1) + 1,
          at(row - 1, column - 1) + Number(from[row - 1] !== to[column - 1]),
          isSwap ? at(row - 2, column - 2) + 1 : Infinity,
        ),
      )
    }
  }
  return at(from.length, to.length)
}
