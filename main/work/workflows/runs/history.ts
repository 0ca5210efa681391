import { setImmediate } from 'node:timers/promises'
import type { Failure, Json, Version } from '../../../contract/index.ts'
import type { Heading } from './log-reader.ts'

/** What the log already says of the step at one path. */
export interface Past {
  state: 'open' | 'done' | 'skipped' | 'failed'
  /** Of its last entry. */
  number: number
  error?: Failure
  retries: number
  /** Those since the run last ended. A resumed run gives a step all its attempts again. */
  recentRetries: number
  /** What a subflow resolved to, in its latest attempt. */
  resolved?: { name: string; version: Version }
}

export interface History {
  steps: ReadonlyMap<string, Past>
  /** The number of the last `run.end`, or 0. */
  lastEnd: number
  /** How often each entry of a cassette has been used. */
  calls: ReadonlyMap<string, number>
  outputOf(past: Past): Json | undefined
}

const stateAfter = {
  'step.start': 'open',
  'step.retry': 'open',
  'step.end': 'done',
  'step.error': 'failed',
  'step.skipped': 'skipped',
} as const

const entriesAtAStretch = 2000

export async function historyOf(
  log: Iterable<Heading>,
  outputOf: History['outputOf'],
): Promise<History> {
  const steps = new Map<string, Past>()
  const calls = new Map<string, number>()
  let lastEnd = 0

  for (const { type, path, number, error, workflow, version, callKey } of log) {
    if (number % entriesAtAStretch === 0) await setImmediate()
    if (type === 'run.end') lastEnd = number
    if (type === 'run.start' || type === 'run.resumed' || type === 'run.end') continue
    if (callKey !== null) calls.set(callKey, (calls.get(callKey) ?? 0) + 1)

    const before = steps.get(path)
    const isRetry = type === 'step.retry'
    const recent = before && before.number > lastEnd ? before.recentRetries : 0
    const resolved = workflow && version ? { name: workflow, version } : before?.resolved
    steps.set(path, {
      ...{ state: stateAfter[type], number, error },
      retries: (before?.retries ?? 0) + Number(isRetry),
      recentRetries: recent + Number(isRetry),
      resolved: isRetry ? undefined : resolved,
    })
  }
  return { steps, lastEnd, calls, outputOf }
}

export const noHistory: History = {
  steps: new Map(),
  lastEnd: 0,
  calls: new Map(),
  outputOf: () => undefined,
}
