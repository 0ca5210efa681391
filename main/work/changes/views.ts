import {
  type ChangeStep,
  type ChangeSummary,
  type ProjectChange,
  stageName,
} from '../../contract/index.ts'
import { isFolder } from './git/worktrees.ts'
import { branchFor } from './launching.ts'
import { lineageOf } from './lineage.ts'
import { isStale } from './packets.ts'
import type { Parts } from './parts.ts'
import { problemOf, termsOf } from './plan-terms.ts'
import { summaryOf } from './results.ts'
import type { StoredChange } from './shelf.ts'
import type { Staged } from './stages.ts'

function stepOf({ shelf }: Parts, change: StoredChange, staged: Staged): ChangeStep {
  const unapproved = stageName.options.find((stage) => staged[stage].state !== 'approved')
  if (unapproved) return unapproved

  const packet = shelf.packetsOf(change).at(-1)
  if (!packet || isStale(packet, staged)) return 'packet'
  return shelf.resultsOf(change).at(-1)?.packet === packet.number ? 'review' : 'result'
}

export async function summarise(
  parts: Parts,
  change: StoredChange,
  staged?: Staged,
): Promise<ChangeSummary> {
  const { id, title, at, ending, project, agent } = change
  const step = ending ?? stepOf(parts, change, staged ?? (await parts.stages.read(change)))
  return { id, title, at, step, project: project.name, agent: agent.agent.name }
}

export async function describe(parts: Parts, change: StoredChange): Promise<ProjectChange> {
  const { shelf } = parts
  const { delivery } = change
  const staged = await parts.stages.read(change)
  const [packets, results] = [shelf.packetsOf(change), shelf.resultsOf(change)]
  const { worktree } = shelf.placesOf(change)
  const terms = termsOf(staged.plan.text)

  return {
    ...(await summarise(parts, change, staged)),
    stages: Object.values(staged),
    terms: { ...terms, problem: problemOf(terms) },
    packets: packets.map(
      ({ sources: _s, prefix: _p, origins: _o, entries: _e, ...shown }) => shown,
    ),
    results: results.map((result) => summaryOf(parts, change, result)),
    worktree: isFolder(worktree) ? worktree : null,
    working: parts.occupation.of(change),
    suggestedBranch: branchFor(change),
    delivery,
    lineage: lineageOf({ staged, packets, results, delivery, marks: shelf.marksOf(change) }),
  }
}
