import { z } from 'zod'
import { failure } from './errors.ts'
import { ruling } from './findings.ts'
import { entryKind } from './governed.ts'
import { ledger } from './ledger.ts'
import { timestamp } from './method.ts'
import { authorship } from './subjects.ts'

export const changeLimits = {
  perProject: 500,
  /** Of packets, and of results, in one change. */
  rounds: 50,
  stageCharacters: 50_000,
  criteria: 30,
  plannedPaths: 500,
  usualTokens: 16_000,
  fewestTokens: 1000,
  mostTokens: 200_000,
  sources: 40,
  reportCharacters: 1_000_000,
  feedbackCharacters: 8000,
  proposals: 20,
  changedFiles: 2000,
  diffBytes: 8 * 1024 * 1024,
  /** How much of what a result adds is put to the gate. */
  gatedCharacters: 400_000,
} as const

export const stageName = z.enum(['brief', 'outline', 'plan'])
export type StageName = z.infer<typeof stageName>
export const stageTitles: Record<StageName, string> = {
  brief: 'Brief',
  outline: 'Outline',
  plan: 'Plan',
}

/** Without a command, a person is asked. */
const criterion = z.object({ text: z.string(), command: z.string().optional() })
export type Criterion = z.infer<typeof criterion>

const planTerms = z.object({ paths: z.array(z.string()), criteria: z.array(criterion) })
export type PlanTerms = z.infer<typeof planTerms>

const changeStage = z.object({
  stage: stageName,
  note: z.string(),
  /** `stale`: the stage before it has changed since. */
  state: z.enum(['empty', 'draft', 'approved', 'stale']),
  revision: z.string().nullable(),
  text: z.string(),
  /** The revision of the stage before, which it came from. */
  from: z.string().nullable(),
})
export type ChangeStage = z.infer<typeof changeStage>

const changePacket = z.object({
  id: z.string(),
  number: z.int(),
  at: timestamp,
  planRevision: z.string(),
  /** The commit that the work starts from. */
  base: z.string(),
  /** The result whose review asked for it. */
  answers: z.int().nullable(),
  packId: z.string(),
  tokens: z.int(),
  budget: z.int(),
  /** What did not fit. */
  leftOut: z.array(z.string()),
})
export type ChangePacket = z.infer<typeof changePacket>

/** Where a result's files are: the change's worktree, the project's own folder, or a diff in its text. */
export const resultSource = z.enum(['worktree', 'checkout', 'paste'])
export type ResultSource = z.infer<typeof resultSource>

const changedFile = z.object({
  /** From the repository's root. */
  path: z.string(),
  how: z.enum(['added', 'changed', 'deleted']),
  /** Null for a file that is not text. */
  lines: z.object({ added: z.int(), removed: z.int() }).nullable(),
  /** Such as "a link". */
  remark: z.string().optional(),
})
export type ChangedFile = z.infer<typeof changedFile>

/** What a report says. It is asserted, and never becomes evidence. */
const reported = z.object({
  says: z.string(),
  standing: z.enum(['agrees', 'contradicted', 'unchecked']),
  /** What Croft saw for itself. */
  seen: z.string(),
})
export type Reported = z.infer<typeof reported>

const resultRemark = z.object({
  kind: z.enum([
    'outside_plan',
    'unmentioned',
    'untouched',
    'no_paths',
    'no_diff',
    'no_report',
    'unmarked',
    'instructions',
    'diff_not_applied',
  ]),
  text: z.string(),
  paths: z.array(z.string()).optional(),
})
export type ResultRemark = z.infer<typeof resultRemark>

const resultAnalysis = z.object({
  reported: z.array(reported),
  remarks: z.array(resultRemark),
  /** The project's claims on the result's files. Null while claims are switched off. */
  ledger: ledger.nullable(),
  /** Acceptance criteria that are no claims, and so were not checked. */
  unclaimed: z.array(z.string()),
  /** The gate's, on the diff and on the report. */
  gate: ruling.pick({ findings: true, doubts: true, notRun: true }),
})
export type ResultAnalysis = z.infer<typeof resultAnalysis>

const memoryProposal = z.object({
  kind: entryKind,
  text: z.string(),
  reason: z.string().optional(),
  state: z.enum(['open', 'accepted', 'discarded']),
  entryId: z.string().optional(),
})
export type MemoryProposal = z.infer<typeof memoryProposal>

export const reviewDecision = z.enum(['accept', 'request_changes', 'reject'])
export type ReviewDecision = z.infer<typeof reviewDecision>

export const execution = z.enum(['smooth', 'needed_help', 'went_wrong'])
export type Execution = z.infer<typeof execution>
export const executionWords: Record<Execution, string> = {
  smooth: 'It went smoothly',
  needed_help: 'It needed help',
  went_wrong: 'It went wrong',
}

const changeReview = z.object({
  decision: reviewDecision,
  at: timestamp,
  by: z.string(),
  feedback: z.string(),
  execution: execution.optional(),
  /** What spoke against the result when it was decided. */
  reservations: z.array(z.string()),
})
export type ChangeReview = z.infer<typeof changeReview>

const resultSummary = z.object({
  number: z.int(),
  packet: z.int(),
  at: timestamp,
  source: resultSource,
  /** The git tree of its files. */
  tree: z.string(),
  state: z.enum(['analysing', 'analysed', 'failed']),
  error: failure.optional(),
  review: changeReview.optional(),
})
export type ResultSummary = z.infer<typeof resultSummary>

export const changeResult = resultSummary.extend({
  report: z.string(),
  files: z.array(changedFile),
  analysis: resultAnalysis.optional(),
  /** What speaks against accepting it. */
  reservations: z.array(z.string()),
  proposals: z.array(memoryProposal),
  councilId: z.string().optional(),
})
export type ChangeResult = z.infer<typeof changeResult>

const delivery = z.object({
  branch: z.string(),
  commit: z.string(),
  at: timestamp,
  pushes: z.array(z.object({ remote: z.string(), address: z.string(), at: timestamp })),
})
export type Delivery = z.infer<typeof delivery>

const lineageNode = z.object({
  key: z.string(),
  kind: z.enum([...stageName.options, 'packet', 'result', 'review', 'commit']),
  title: z.string(),
  /** A note's revision, a packet's id, or a git tree or commit. */
  revision: z.string(),
  at: timestamp,
  by: authorship.optional(),
  approvedBy: z.string().optional(),
  /** The keys of the nodes that it came from. */
  from: z.array(z.string()),
  /** It is on the way to where the change stands now. */
  isCurrent: z.boolean(),
  /** What opens it: a note, or the number of a packet or a result. */
  note: z.string().optional(),
  number: z.int().optional(),
})
export type LineageNode = z.infer<typeof lineageNode>

export const changeStep = z.enum([
  ...stageName.options,
  'packet',
  'result',
  'review',
  'accepted',
  'rejected',
])
export type ChangeStep = z.infer<typeof changeStep>

export const changeSummary = z.object({
  id: z.string(),
  title: z.string(),
  project: z.string(),
  /** Whose vault keeps its notes, and with whose rights an outside agent works. */
  agent: z.string(),
  at: timestamp,
  /** What it waits for, or how it ended. */
  step: changeStep,
})
export type ChangeSummary = z.infer<typeof changeSummary>

export const projectChange = changeSummary.extend({
  stages: z.array(changeStage),
  /** What the plan's text gives, or why it cannot be approved. */
  terms: planTerms.extend({ problem: z.string().optional() }),
  packets: z.array(changePacket),
  results: z.array(resultSummary),
  worktree: z.string().nullable(),
  /** What Croft is doing for it now. */
  working: z.enum(['drafting', 'analysing']).nullable(),
  suggestedBranch: z.string(),
  delivery: delivery.optional(),
  lineage: z.array(lineageNode),
})
export type ProjectChange = z.infer<typeof projectChange>
