import type { OutlinedStep, RunEvent } from '../../../main/contract/index.ts'

/** `stopped`: it had begun, and not ended, when its run did. */
export type StepState = 'unreached' | 'running' | 'done' | 'failed' | 'skipped' | 'stopped'

export interface StepRecord {
  start?: RunEvent
  /** Its end, its error or its skip. */
  end?: RunEvent
  retries: number
}

/** The passes of a `foreach` or a `loop` through its steps. */
export interface Rounds {
  begun: number
  failed: ReadonlySet<number>
}

/** What a run's log has said so far, by path. */
export interface Progress {
  lastNumber: number
  steps: ReadonlyMap<string, StepRecord>
  rounds: ReadonlyMap<string, Rounds>
}

export const noProgress: Progress = {
  lastNumber: 0,
  steps: new Map(),
  rounds: new Map(),
}

export function withEvents(before: Progress, events: RunEvent[]): Progress {
  const steps = new Map(before.steps)
  const rounds = new Map(before.rounds)
  const failures = new Map<string, Set<number>>()
  let { lastNumber } = before

  for (const event of events) {
    lastNumber = event.number
    if (event.type.startsWith('run.')) continue

    steps.set(event.path, recordAfter(steps.get(event.path), event))

    for (const [path, index] of roundsIn(event.path)) {
      const { begun = 0, failed: earlier } = rounds.get(path) ?? {}
      const failed = failures.get(path) ?? new Set(earlier)
      if (event.type === 'step.error') failed.add(index)

      failures.set(path, failed)
      rounds.set(path, { begun: Math.max(begun, index + 1), failed })
    }
  }
  return { lastNumber, steps, rounds }
}

function recordAfter(record: StepRecord | undefined, event: RunEvent): StepRecord {
  const { start, retries = 0 } = record ?? {}

  if (event.type === 'step.start') return { start: event, retries }
  if (event.type === 'step.retry') return { start, retries: retries + 1 }
  return { start, end: event, retries }
}

/** `a[1]/b[2]/c` lies in round 1 of `a`, and in round 2 of `a[1]/b`. */
function roundsIn(path: string): [string, number][] {
  return [...path.matchAll(/\[(\d+)\]\//g)].map((found) => [
    path.slice(0, found.index),
    Number(found[1]),
  ])
}

export function stateAt(progress: Progress, path: string, runIsGoing: boolean): StepState {
  const { start, end } = progress.steps.get(path) ?? {}

  if (end?.type === 'step.end') return 'done'
  if (end?.type === 'step.skipped') return 'skipped'
  if (end) return 'failed'
  if (!start) return 'unreached'
  return runIsGoing ? 'running' : 'stopped'
}

/** What the paths inside a step begin with. Each attempt has its own, and this is the newest's. */
export function stemOf(progress: Progress, path: string): string {
  const retries = progress.steps.get(path)?.retries ?? 0
  return retries === 0 ? path : `${path}[try${retries + 1}]`
}

/** For a run with no workflow to draw: the steps directly under a prefix, as the log names them. */
export function outlineInLog(progress: Progress, prefix: string): OutlinedStep[] {
  return [...progress.steps].flatMap(([path, { start, end }]) => {
    const type = (start ?? end)?.stepType ?? ''
    const id = path.slice(prefix.length)

    // A step that runs by itself goes by its type, and a custom step's name may hold a slash.
    if (!path.startsWith(prefix) || (id.includes('/') && id !== type)) return []
    return { id, type, summary: '', depends: [], line: 0, branches: [] }
  })
}

export function describeDuration(from: string, until: string): string {
  const seconds = (Date.parse(until) - Date.parse(from)) / 1000
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`
  return seconds < 90 ? `${Number(seconds.toFixed(1))} s` : `${Math.round(seconds / 60)} min`
}
