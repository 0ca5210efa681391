import { z } from 'zod'
import { failure } from './errors.ts'
import { ruling } from './findings.ts'
import { ledger } from './ledger.ts'
import { cursor, type Method, nothing, timestamp } from './method.ts'
import { authorship, json, subjectName, version } from './subjects.ts'

/** `waiting`: for a person's yes. `interrupted`: Croft stopped during a step whose outcome is unknown. */
export const runState = z.enum(['waiting', 'running', 'done', 'failed', 'cancelled', 'interrupted'])
export type RunState = z.infer<typeof runState>

export const runKind = z.enum(['workflow', 'step', 'check'])

const cassette = z.object({ name: subjectName, mode: z.enum(['record', 'replay']) })
export type CassetteUse = z.infer<typeof cassette>

const run = z.object({
  runId: z.string(),
  kind: runKind,
  /** The workflow, the step's type, or the check's summary. */
  name: z.string(),
  /** Null for a built-in step. */
  version: version.nullable(),
  state: runState,
  launchedBy: authorship,
  conversationId: z.string().optional(),
  cassette: cassette.optional(),
  /** The question that a waiting or interrupted run has put to its person. */
  inboxId: z.string().optional(),
  error: failure.optional(),
  startedAt: timestamp,
  endedAt: timestamp.nullable(),
})
export type Run = z.infer<typeof run>

const runResult = run.extend({
  input: json,
  /** The last step's. Null until the run is done. */
  output: json,
  /** Its contract. Absent while claims are switched off. */
  claims: ledger.optional(),
})
export type RunResult = z.infer<typeof runResult>

const runEvent = z.object({
  number: z.int(),
  at: timestamp,
  type: z.enum([
    'run.start',
    'run.resumed',
    'run.end',
    'step.start',
    'step.retry',
    'step.end',
    'step.error',
    'step.skipped',
  ]),
  /** Such as `say`, or `each[3]/say` inside a foreach. Empty for the run itself. */
  path: z.string(),
  stepType: z.string().optional(),
  /** On a start: the custom step's version, or that of the workflow which a run or a subflow resolved. */
  version: version.optional(),
  /** On a subflow's start: the workflow that it resolved. */
  workflow: z.string().optional(),
  /** On a start: the config with its templates filled in, or a workflow's input. */
  input: json.optional(),
  /** On an error too, where the step had one, as a command that exits non-zero does. */
  output: json.optional(),
  error: failure.optional(),
  /** In dollars. Null where a model was asked whose price is unknown. */
  cost: z.number().nullable().optional(),
  /** What the gate said of a step with an agent's rights, unless it simply passed. */
  ruling: ruling.optional(),
  /** Its outcome came from a cassette. */
  replayed: z.boolean().optional(),
  /** Its input or its output was too long to show, and is the beginning of its JSON, as text. */
  shortened: z.boolean().optional(),
})
export type RunEvent = z.infer<typeof runEvent>

const runId = z.string().max(100)
const launching = {
  /** Waits until the run has ended and its checks have settled, or until it needs a person. */
  wait: z.boolean().optional(),
  cassette: cassette.optional(),
}

export const runMethods = {
  'workflows.run': {
    summary: "Runs a workflow's active version. Without `wait` it goes on in the background.",
    access: 'agent',
    input: z.object({ name: subjectName, input: json.default({}), ...launching }),
    output: runResult,
  },
  'steps.run': {
    summary: 'Runs one step by itself. The run is kept if the step has claims, or with `keep`.',
    access: 'agent',
    input: z.object({
      type: subjectName,
      config: z.record(z.string(), json).default({}),
      keep: z.boolean().optional(),
      ...launching,
    }),
    output: runResult.extend({ kept: z.boolean() }),
  },
  'runs.list': {
    summary: 'Your runs, newest first.',
    access: 'agent',
    input: z.object({
      kind: runKind.optional(),
      name: subjectName.optional(),
      limit: z.int().min(1).max(1000).default(50),
      cursor,
    }),
    output: z.object({ runs: z.array(run), next: z.string().optional() }),
  },
  'runs.read': {
    summary: "A run's state, output and contract.",
    access: 'agent',
    input: z.object({ runId, wait: launching.wait }),
    output: runResult,
  },
  'runs.log': {
    summary: "A run's log, oldest first, after an entry's number.",
    access: 'agent',
    input: z.object({
      runId,
      after: z.int().min(0).default(0),
      limit: z.int().min(1).max(1000).default(200),
    }),
    output: z.object({ events: z.array(runEvent), hasMore: z.boolean() }),
  },
  'runs.artifacts': {
    summary: 'The files that a run left in its artifacts folder.',
    access: 'agent',
    input: z.object({ runId }),
    output: z.object({
      artifacts: z.array(z.object({ path: z.string(), bytes: z.int() })),
      leftOut: z.int(),
    }),
  },
  'runs.artifact': {
    summary: 'One artifact, in base64.',
    access: 'agent',
    input: z.object({ runId, path: z.string().max(4096) }),
    output: z.object({ data: z.base64() }),
  },
  'runs.cancel': {
    summary: 'Ends a run, and all that it started.',
    access: 'agent',
    input: z.object({ runId }),
    output: runResult,
  },
  'runs.resume': {
    summary:
      'Goes on with an interrupted, failed or cancelled run. Finished steps do not run again.',
    access: 'person',
    input: z.object({ runId, wait: launching.wait }),
    output: runResult,
  },
  'cassettes.list': {
    summary: 'Your recordings of outside calls.',
    access: 'agent',
    input: nothing,
    output: z.object({
      cassettes: z.array(z.object({ name: z.string(), calls: z.int(), at: timestamp })),
    }),
  },
  'cassettes.remove': {
    summary: 'Deletes a recording.',
    access: 'person',
    input: z.object({ name: subjectName }),
    output: nothing,
  },
} as const satisfies Record<string, Method>
