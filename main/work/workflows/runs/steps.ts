import { setImmediate } from 'node:timers/promises'
import { toCroftError } from '../../../base/failures.ts'
import { CroftError, type Json } from '../../../contract/index.ts'
import type { Step } from '../definition.ts'
import { holds } from '../templates.ts'
import { controls } from './control-steps.ts'
import {
  type Attempt,
  type Execution,
  LimitReached,
  note,
  type Outcome,
  type Place,
  StepFailure,
  YesNeeded,
} from './execution.ts'
import type { Past } from './history.ts'
import { runLeaf } from './leaf-steps.ts'
import { inMegabytes, runLimits } from './limits.ts'

const skipped = Symbol('skipped')
const longestStretchMilliseconds = 10

const handlersOf = (path: string) => `${path}[onError]/`

/** Returns the output of the last step that ran. Throws a `StepFailure` where one fails. */
export async function runList(execution: Execution, steps: Step[], place: Place): Promise<Json> {
  const skippedIds = new Set<string>()
  let last: Json = null

  for (const step of steps) {
    await breathe(execution)
    const isOrphaned = step.depends.some((id) => skippedIds.has(id))
    const output = await runStep(execution, step, place, isOrphaned).catch((error: unknown) => {
      throw step === steps.at(-1) ? error : withoutOutput(error)
    })
    if (output === skipped) skippedIds.add(step.id)
    else place.frame.remember(step.id, (last = output))
  }
  return last
}

/** What an earlier step gave as it failed is not the list's output, and no check may take it for that. */
function withoutOutput(error: unknown): unknown {
  return error instanceof StepFailure ? new StepFailure(error, undefined, error.isFinal) : error
}

async function breathe({ tally, signal }: Execution): Promise<void> {
  if (performance.now() - tally.breathedAt > longestStretchMilliseconds) {
    await setImmediate()
    tally.breathedAt = performance.now()
  }
  signal.throwIfAborted()
}

async function runStep(
  execution: Execution,
  step: Step,
  place: Place,
  isOrphaned: boolean,
): Promise<Json | typeof skipped> {
  const path = place.prefix + step.id
  const past = execution.history.steps.get(path)
  if (past?.state === 'skipped') return skipped
  if (past?.state === 'done') return execution.history.outputOf(past) ?? null

  const first = { step, path, stem: path, place }
  const outcome =
    standingFailure(execution, first, past) ?? (await tryStep(execution, first, isOrphaned, past))
  if (outcome === skipped) return skipped

  const { output, failure } = outcome
  if (!failure) return output ?? null
  if (!step.onError || isFinal(failure)) throw named(path, failure, output)

  const error = { ...failure.toJSON(), output: output ?? null }
  const frame = place.frame.inner({ error })
  return runList(execution, step.onError, { ...place, frame, prefix: handlersOf(path) })
}

/** A failure in the log stands, unless the run has ended since without its being dealt with. */
function standingFailure(execution: Execution, attempt: Attempt, past?: Past): Outcome | undefined {
  const { history } = execution
  const { step, path } = attempt
  if (past?.state !== 'failed' || !past.error) return undefined
  if (past.number < history.lastEnd && !isFinished(execution, step, path)) return undefined

  const output = history.outputOf(past)
  const isNamed = past.error.message.startsWith(naming)
  const failure = isNamed ? new StepFailure(past.error, output, false) : CroftError.from(past.error)
  return { failure, output }
}

function isFinished(execution: Execution, step: Step, path: string): boolean {
  const state = execution.history.steps.get(path)?.state
  const lastHandler = step.onError?.at(-1)
  if (state === 'failed' && lastHandler)
    return isFinished(execution, lastHandler, handlersOf(path) + lastHandler.id)
  return state === 'done' || state === 'skipped'
}

async function tryStep(
  execution: Execution,
  first: Attempt,
  isOrphaned: boolean,
  past?: Past,
): Promise<Outcome | typeof skipped> {
  const { step, path, place } = first
  try {
    countStep(execution)
    if (isOrphaned || (step.when !== undefined && !holds(step.when, place.frame.scope))) {
      note(execution, { type: 'step.skipped', path, stepType: step.type })
      return skipped
    }
  } catch (error) {
    return conclude(execution, first, 'step.error', { failure: toCroftError(error) })
  }

  const { attempts = 1, delayMs = 0 } = step.retry ?? {}
  const used = past && past.number > execution.history.lastEnd ? past.recentRetries : 0
  for (let number = (past?.retries ?? 0) + 1, left = attempts - used; ; number++, left--) {
    const attempt = number === 1 ? first : { ...first, stem: `${path}[try${number}]` }
    const outcome = await tryOnce(execution, attempt, number > 1)
    if (!outcome.failure) return conclude(execution, attempt, 'step.end', outcome)
    if (left <= 1 || isFinal(outcome.failure))
      return conclude(execution, attempt, 'step.error', outcome)

    conclude(execution, attempt, 'step.retry', outcome)
    await execution.needs.clock.sleep(delayMs, execution.signal)
    await breathe(execution)
  }
}

async function tryOnce(execution: Execution, attempt: Attempt, isRetry: boolean): Promise<Outcome> {
  try {
    if (isRetry) countStep(execution)
    const control = controls.get(attempt.step.type)
    if (!control) return await runLeaf(execution, attempt)
    return { output: await control(execution, attempt, runList) }
  } catch (error) {
    execution.signal.throwIfAborted()
    if (error instanceof YesNeeded) throw error

    const output = error instanceof StepFailure ? error.output : undefined
    return { failure: toCroftError(error), output }
  }
}

function conclude(
  execution: Execution,
  { step, path }: Attempt,
  type: 'step.end' | 'step.error' | 'step.retry',
  outcome: Outcome,
): Outcome {
  const { output, shown = output, failure, details, withCommit } = outcome
  if (failure?.code === 'internal' && !(failure instanceof StepFailure))
    execution.needs.log.failure('running a step', failure)

  const error = failure?.toJSON()
  note(execution, { type, path, stepType: step.type, output: shown, error, ...details })
  if (withCommit) execution.journal.commit(withCommit)
  return outcome
}

function countStep({ tally, journal }: Execution): void {
  if (++tally.steps > runLimits.steps)
    throw new LimitReached(
      `The run has taken ${runLimits.steps.toLocaleString('en')} steps, the most.`,
    )
  if (journal.bytes() > runLimits.logBytes)
    throw new LimitReached(`The run's log is over ${inMegabytes(runLimits.logBytes)}.`)
}

function isFinal(failure: CroftError): boolean {
  if (failure instanceof StepFailure) return failure.isFinal
  return failure instanceof LimitReached || failure.code.startsWith('cassette_')
}

const naming = 'The step "'

function named(path: string, failure: CroftError, output: Json | undefined): StepFailure {
  if (failure instanceof StepFailure) return failure

  const message = `${naming}${path}" failed: ${failure.message}`
  return new StepFailure({ ...failure.toJSON(), message }, output, isFinal(failure))
}
