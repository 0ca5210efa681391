import { toCroftError } from '../../../base/failures.ts'
import type { Failure, Json } from '../../../contract/index.ts'
import { type Execution, StepFailure, type Tally, YesNeeded } from './execution.ts'
import type { Plan } from './plans.ts'
import type { Wanted } from './questions.ts'
import { frameOf } from './scopes.ts'
import { runList } from './steps.ts'

export interface Ending {
  state: 'done' | 'failed' | 'cancelled'
  output?: Json
  error?: Failure
}

type Setting = Omit<Execution, 'catalogue' | 'pinned' | 'tally'>
type Result = (Ending | { state: 'waiting'; wanted: Wanted } | { state: 'aborted' }) & {
  tally: Tally
}

/** Runs a plan as far as it will go. `names` are what its templates can read from the start. */
export async function execute(
  setting: Setting,
  { steps, rights, closure }: Pick<Plan, 'steps' | 'rights' | 'closure'>,
  names: Record<string, Json>,
): Promise<Result> {
  const { needs, runId, folders, history, signal } = setting
  const tally = { steps: history.steps.size, subflows: 0, breathedAt: -Infinity, askedModel: false }
  const execution: Execution = {
    ...setting,
    tally,
    catalogue: needs.library.of(rights.caller.person.id),
    pinned: new Map(closure.customSteps.map((custom) => [custom.name, custom])),
  }
  const frame = frameOf({ ...names, run: { id: runId, artifacts: folders.artifacts } })

  try {
    const output = await runList(execution, steps, { prefix: '', frame, rights, depth: 0 })
    return { state: 'done', output, tally }
  } catch (error) {
    if (signal.aborted) return { state: 'aborted', tally }
    if (error instanceof YesNeeded) return { state: 'waiting', wanted: error.wanted, tally }

    const output = error instanceof StepFailure ? error.output : undefined
    return { state: 'failed', error: toCroftError(error).toJSON(), output, tally }
  }
}
