import { CroftError, type Failure, type Json } from '../../../contract/index.ts'
import type { CustomStep, Rights, Step } from '../definition.ts'
import type { RunFolders } from '../leaves/leaves.ts'
import type { Catalogue } from '../library/library.ts'
import type { Tape } from './cassettes.ts'
import type { History } from './history.ts'
import type { Entry, Journal } from './journal.ts'
import type { RunNeeds } from './needs.ts'
import type { Wanted } from './questions.ts'
import type { Consent } from './runs.ts'
import type { Frame } from './scopes.ts'
import type { Secrets } from './secrets.ts'

/** One stretch of a run: from its start or a resume, until it ends or halts. */
export interface Execution {
  needs: RunNeeds & { consent: Consent }
  runId: string
  catalogue: Catalogue
  folders: RunFolders
  journal: Journal
  history: History
  secrets: Secrets
  tape?: Tape
  signal: AbortSignal
  /** Custom steps keep the version that they had when this stretch began. */
  pinned: Map<string, CustomStep>
  /** The keys of what a person allowed to run while no wall stood. */
  withoutWall: string[] | null
  /** Set where a person can be asked to let it go without a wall. */
  wantedWithoutWall?: Wanted
  tally: Tally
}

export interface Tally {
  steps: number
  subflows: number
  /** When the event loop last had a turn. */
  breathedAt: number
  cost?: number | null
  askedModel: boolean
  /** The config of the last leaf that began. */
  lastInput?: Json
}

/** Where in a run a list of steps stands. */
export interface Place {
  /** What the paths of its steps begin with. */
  prefix: string
  frame: Frame
  rights: Rights
  /** How many subflows lie around it. */
  depth: number
}

/** One try at one step. */
export interface Attempt {
  step: Step
  path: string
  /** Stands for the path in those of the steps inside, so that each try has its own. */
  stem: string
  place: Place
}

/** How an attempt came out. */
export interface Outcome {
  output?: Json
  failure?: CroftError
  /** What is stored in place of the output, where that holds secrets. */
  shown?: Json
  details?: Pick<Entry, 'version' | 'cost' | 'replayed' | 'callKey' | 'ruling'>
  /** Set after a process or an outside call, whose outcome is committed at once, with this. */
  withCommit?: () => void
}

/** A step has failed for good. The message names it. */
export class StepFailure extends CroftError {
  readonly output: Json | undefined
  /** No `retry` and no `onError` takes it. */
  readonly isFinal: boolean

  constructor({ code, message, remedy }: Failure, output: Json | undefined, isFinal: boolean) {
    super(code, message, { remedy })
    this.output = output
    this.isFinal = isFinal
  }
}

/** Ends the run, whatever `retry` and `onError` say. */
export class LimitReached extends CroftError {
  constructor(message: string) {
    super('too_large', message)
  }
}

/** Unwinds a run that cannot go on without a person. It leaves no mark in the log. */
export class YesNeeded extends Error {
  readonly wanted: Wanted

  constructor(wanted: Wanted) {
    super('a person must allow this first')
    this.wanted = wanted
  }
}

export function note({ journal, secrets }: Execution, entry: Entry): void {
  const { input, output, error } = entry
  journal.append({
    ...entry,
    input: input && secrets.from(input),
    output: output && secrets.from(output),
    error: error && secrets.from(error),
  })
}
