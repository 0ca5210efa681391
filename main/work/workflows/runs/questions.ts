import { sha256 } from '../../../base/ids.ts'
import { isAdult, type Json } from '../../../contract/index.ts'
import type { Question } from '../../../records/inbox/index.ts'
import type { WorkflowNeeds } from '../needs.ts'
import { type Allowed, allowedBy, inFull } from './consent.ts'
import { byAgents, type Piece, piecesOf, type Plan, subjectsOf } from './plans.ts'
import type { RunRecord } from './records.ts'
import type { Consent, ConsentItem } from './runs.ts'

/** What a person must allow before a run goes on. */
export interface Wanted {
  items: ConsentItem[]
  /** Everything that would run, where it would run with no wall. */
  withoutWall?: Piece[]
}

/** What a yes to a run's question allows. */
export interface RunPayload {
  runId: string
  items: Allowed[]
  withoutWall?: string[]
}

export const runPrefix = 'run:'

type Needs = WorkflowNeeds & { consent: Consent }

/** Agents' checks ride on the question, but never raise one themselves. */
export function unapproved(needs: Needs, personId: string, pieces: Piece[]): ConsentItem[] {
  const versions = needs.consent.missing(personId, byAgents(pieces))
  if (versions.length === 0) return []

  const checks = needs.contracts()?.agentsChecks(personId, subjectsOf(pieces)) ?? []
  return [...versions, ...needs.consent.missing(personId, checks)]
}

export async function wantedFor(
  needs: Needs,
  plan: Plan,
  allowedWithoutWall: string[] | null,
): Promise<Wanted | undefined> {
  const { builtIn, customSteps } = plan.closure
  const pieces = piecesOf(plan)
  const startsProcess = builtIn.has('exec') || customSteps.length > 0
  const isAllowed = pieces.every(({ key }) => allowedWithoutWall?.includes(key))
  const lacksWall = startsProcess && !isAllowed && !(await needs.wall.state()).stands

  const items = unapproved(needs, plan.rights.caller.person.id, pieces)
  if (lacksWall) return { items, withoutWall: pieces }
  return items.length > 0 ? { items } : undefined
}

function questionOf(
  { people }: WorkflowNeeds,
  { runId, personId, launchedBy, conversationId }: RunRecord,
  card: Pick<Question['card'], 'title' | 'reason' | 'command' | 'input' | 'agent'>,
  payload: Omit<RunPayload, 'runId'>,
): Question {
  const agent = launchedBy.kind === 'agent' ? launchedBy.name : card.agent
  return {
    kind: 'approval',
    personId,
    needsAdult: !isAdult(people.callerOf(personId).person.role),
    subject: runPrefix + runId,
    revision: sha256(JSON.stringify([card.title, card.command, payload])),
    payload: { runId, ...payload },
    card: { ...card, answers: ['allow', 'deny'], agent, runId, conversationId },
  }
}

export function askToRun(
  needs: WorkflowNeeds,
  run: RunRecord,
  { items, withoutWall }: Wanted,
  how: { input: Json; again: boolean },
): Question {
  const writer = items[0] && needs.callerOf(run.personId, items[0].agentId).agent.name
  const shown = new Map([...(withoutWall ?? []), ...items].map((each) => [each.key, each]))
  const what = `the ${run.kind} "${run.name}"${withoutWall ? ' without a wall' : ''}`
  const reasons = [
    writer && `${writer} wrote what is shown. A yes lets exactly this text run, now and later.`,
    withoutWall &&
      'There is no wall on this machine, so the commands of this one run, and your checks of it, ' +
        'would have all of your rights. They could read your files and every vault.',
    how.again && 'Things have changed since you allowed it.',
  ]

  const card = {
    title: run.agentId === null ? `Run ${what}?` : `${run.launchedBy.name} wants to run ${what}`,
    reason: reasons.filter(Boolean).join(' '),
    command: inFull([...shown.values()]),
    input: how.input,
    agent: writer,
  }
  const payload = { items: allowedBy(items), withoutWall: withoutWall?.map(({ key }) => key) }
  return questionOf(needs, run, card, payload)
}

export function askToResume(
  needs: WorkflowNeeds,
  run: RunRecord,
  path: string,
  input: Json,
): Question {
  const card = {
    title: `Go on with the ${run.kind} "${run.name}"?`,
    reason:
      `Croft stopped during the step "${path}", so whether that step did its work is unknown. ` +
      'Allow runs it again and goes on. Deny cancels the run.',
    input,
  }
  return questionOf(needs, run, card, { items: [] })
}
