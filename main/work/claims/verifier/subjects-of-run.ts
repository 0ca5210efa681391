import type {
  ErrorCode,
  Failure,
  Json,
  RunEvent,
  Subject,
  Version,
} from '../../../contract/index.ts'
import { controlTypes, leafTypes, type StoredRun } from '../../workflows/index.ts'

/** One thing that a subject did in a run. */
export interface Execution {
  subject: Subject
  /** Undefined where the log does not say. It is never guessed. */
  version: Version | undefined
  path: string
  at: number
  /** How often the run had ended before, to be resumed. */
  earlierEndings: number
  input: Json
  output: Json | undefined
  error: Failure | undefined
}

type RunOfLog = Pick<StoredRun, 'kind' | 'name'>
type Filter = (subject: Subject) => boolean

/** Takes a log an entry at a time, so that a long one can be read in slices. */
export interface LogReader {
  take(event: RunEvent): void
  /** As of the run's last ending, in the order in which they finished. */
  executions(): Execution[]
}

const builtInTypes = new Set<string>([...controlTypes, ...leafTypes])

/** These stop a subject from outside, and so say nothing of how it behaves. */
const outsideCauses = new Set<ErrorCode>([
  'interrupted',
  'denied',
  'outside_hours',
  'no_wall',
  'cassette_miss',
  'cassette_damaged',
])

/** The workflow, each subflow as an execution of its child, and each custom step at each path. */
export function subjectsOfRun(
  run: RunOfLog,
  log: Iterable<RunEvent>,
  isWanted?: Filter,
): Execution[] {
  const reader = createLogReader(run, isWanted)
  for (const event of log) reader.take(event)
  return reader.executions()
}

export function createLogReader(run: RunOfLog, isWanted: Filter = () => true): LogReader {
  const begun = new Map<string, Pick<Execution, 'subject' | 'version' | 'input'>>()
  const ended = new Map<string, Execution>()
  const sinceEnding: Execution[] = []
  let earlierEndings = 0
  let hasWorked = false

  function begin({ path, version, input = null }: RunEvent, subject: Subject | undefined): void {
    if (subject && isWanted(subject)) begun.set(path, { subject, version, input })
  }

  function finish({ path, at, output, error }: RunEvent): void {
    const start = begun.get(path)
    // A resumed run does not start again, though its steps do.
    if (path !== '') begun.delete(path)
    if (!start || (error && outsideCauses.has(error.code))) return
    sinceEnding.push({ ...start, path, at: Date.parse(at), earlierEndings, output, error })
  }

  /** Steps run one at a time, so those inside the try are the last to have finished. */
  function forgetTry({ path }: RunEvent): void {
    begun.delete(path)
    sinceEnding.length = sinceEnding.findLastIndex((each) => !isInside(each.path, path)) + 1
  }

  function endRun(event: RunEvent): void {
    if (hasWorked) finish(event)
    for (const execution of sinceEnding.splice(0)) {
      ended.delete(execution.path)
      ended.set(execution.path, execution)
    }
    earlierEndings += 1
  }

  return {
    executions: () => (run.kind === 'check' ? [] : [...ended.values()]),

    take(event) {
      const { type } = event
      hasWorked ||= type.startsWith('step.')

      if (type === 'run.start' && run.kind === 'workflow') {
        begin(event, { kind: 'workflow', name: run.name })
      }
      if (type === 'step.start') begin(event, subjectOfStep(event))
      if (type === 'step.retry') forgetTry(event)
      if (type === 'step.end' || type === 'step.error') finish(event)
      if (type === 'run.end') endRun(event)
    },
  }
}

function subjectOfStep({ stepType, workflow }: RunEvent): Subject | undefined {
  if (workflow !== undefined) return { kind: 'workflow', name: workflow }
  if (stepType === undefined || builtInTypes.has(stepType)) return undefined
  return { kind: 'step', name: stepType }
}

function isInside(path: string, outer: string): boolean {
  return path.startsWith(`${outer}/`) || path.startsWith(`${outer}[`)
}
