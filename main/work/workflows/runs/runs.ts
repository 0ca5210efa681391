import type { Handlers } from '../../../base/caller.ts'
import type {
  Failure,
  Json,
  Output,
  Parsed,
  Run,
  RunEvent,
  RunResult,
  Subject,
} from '../../../contract/index.ts'
import type { Author, Rights, Step } from '../definition.ts'

export interface StoredRun extends Run {
  personId: string
  /** The agent that launched it. */
  agentId: string | null
  /** False for a lone step that has no claims and was not asked to be kept. It is not verified. */
  isKept: boolean
  /** Rises with each launch. */
  number: number
  /** The workflows and custom steps that it has come to. */
  reached: Subject[]
}

/** A version or a check that an agent wrote. */
export interface ConsentItem {
  /** Names exactly this content: `workflow:<hash>`, `step:<hash>` or `check:<id>`. */
  key: string
  agentId: string
  /** Such as `the workflow "greet", v2`. */
  title: string
  /** All of it, as the person is shown it. */
  text: string
  /** Even where the agent works unasked. */
  isAlwaysAsked?: boolean
}

/** Which of agents' work a person has allowed to run. */
export interface Consent {
  /** Those that still need a yes. */
  missing(personId: string, items: ConsentItem[]): ConsentItem[]
  /** Asks apart from any run, and returns the inbox item's id. Asking again keeps the open item. */
  ask(personId: string, items: ConsentItem[]): string
  /** The listener runs in the transaction that stores a yes. */
  onAllowed(listener: (personId: string) => void): void
}

export interface CheckOrder {
  rights: Rights
  step: Step
  summary: string
  /** What its templates see as `subject`. */
  subject: Json
  /** The run that it looks at, whose artifacts it may read. */
  ofRunId?: string
  /** The project's folder that it runs in. */
  project?: string
  /** Otherwise the run is kept only if it reports a cost. */
  keep: boolean
  signal: AbortSignal
}

export interface CheckRun {
  /** Null if it was not kept. */
  runId: string | null
  /** The config of the last step that it came to, filled in and without secrets. */
  input?: Json
  /** A command's or a request's is here even where that failed, as with exit status 1 or HTTP 500. */
  output: Json | undefined
  error: Failure | undefined
  /** Undefined where nothing in it reported any; null where a price was unknown. */
  cost: number | null | undefined
  /** An `llm` or an `agent` step ran. */
  askedModel: boolean
}

export interface Runs {
  handlers: Handlers<'workflows.run' | 'steps.run' | `runs.${string}` | `cassettes.${string}`>
  consent: Consent
  launchWorkflow(author: Author, input: Parsed<'workflows.run'>): Promise<RunResult>
  launchStep(author: Author, input: Parsed<'steps.run'>): Promise<Output<'steps.run'>>
  /** Runs a check to its end. Its run is never verified. It rejects only when the signal aborts. */
  runCheck(order: CheckOrder): Promise<CheckRun>
  /** Throws `not_found` for what that author may not see. */
  find(author: Author, runId: string): StoredRun
  list(author: Author, input: Parsed<'runs.list'>): Output<'runs.list'>
  byId(runId: string): StoredRun | undefined
  resultOf(run: StoredRun): RunResult
  /** The whole log with nothing shortened, read a page at a time. */
  log(runId: string): Iterable<RunEvent>
  artifactsFolder(run: StoredRun): string
  /** The listener runs in the transaction in which a run becomes done, failed or cancelled. */
  onEnd(listener: (run: StoredRun) => void): void
  /** The same for a run that becomes interrupted. */
  onInterrupted(listener: (run: StoredRun) => void): void
  /** Cancels every run of a person's that has not ended. */
  cancelAll(personId: string): Promise<void>
  /** Goes on with what a crash cut off, unless a step's outcome is unknown. */
  recover(): void
  idle(): Promise<void>
  close(): Promise<void>
}
