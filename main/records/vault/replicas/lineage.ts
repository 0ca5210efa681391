import type { Repository } from '../git/repository.ts'
import type { TreeChange } from '../git/trees.ts'
import { changesIn, type Commits } from './graph.ts'
import { isFounding, settledPath } from './summaries.ts'

// A merge base cannot tell a conflict that was answered from one that still waits. So each note is
// followed back alone: at a merge along the side whose text was kept, at an answer along both.

export type Revision = string | null

export interface Step {
  parents: string[]
  /** Against each parent. A first commit has one, against nothing. */
  differences: Map<string, TreeChange>[]
  settles: string | undefined
  /** When it was made, if it holds only a preset's notes. */
  founded: number | undefined
}

export interface Lineage {
  /** The commits whose text this one knowingly follows, with what each wrote. */
  writes: Map<string, Revision>
  /** Those among them that wrote the present text. */
  latest: string[]
  /** The note's revisions where the walk left the steps that it was given. */
  beyond: Set<Revision>
  founded: number | undefined
}

export async function stepsOf(
  repository: Repository,
  commits: Commits,
): Promise<Map<string, Step>> {
  const steps = new Map<string, Step>()
  for (const [id, commit] of commits) {
    const { parents, at } = commit
    const differences: Step['differences'] = []
    for (const parent of parents.length > 0 ? parents : [undefined]) {
      const changes = await changesIn(repository, commit, parent)
      differences.push(new Map(changes.map((change) => [change.path, change])))
    }
    const founded = isFounding(commit) ? at.getTime() : undefined
    steps.set(id, { parents, differences, settles: settledPath(commit), founded })
  }
  return steps
}

export function lineageOf(
  steps: Map<string, Step>,
  path: string,
  tip: string,
  present: Revision,
): Lineage {
  const lineage: Lineage = { writes: new Map(), latest: [], beyond: new Set(), founded: undefined }
  const seen = new Set<string>()
  const stack = [{ id: tip, revision: present, isLatest: true }]

  for (let at = stack.pop(); at; at = stack.pop()) {
    const { id, revision, isLatest } = at
    if (seen.has(id)) continue
    seen.add(id)
    const step = steps.get(id)
    if (!step) {
      lineage.beyond.add(revision)
      continue
    }

    const changes = step.differences.map((each) => each.get(path))
    const isWrite = step.settles === path || changes.every(Boolean)
    if (isWrite && step.founded !== undefined) lineage.founded = step.founded
    else if (isWrite) {
      lineage.writes.set(id, revision)
      if (isLatest) lineage.latest.push(id)
    }

    for (const [index, parent] of step.parents.entries()) {
      const change = changes[index]
      if (change && !isWrite) continue
      const before = change ? change.previous : revision
      stack.push({ id: parent, revision: before, isLatest: isLatest && !isWrite })
    }
  }
  return lineage
}

export type Verdict = 'mine' | 'theirs' | 'conflict' | 'untouched'

/** Gives the same winner on either machine, which is why idle machines agree and fall silent. */
export function judge(mine: Lineage, theirs: Lineage): Verdict {
  if (mine.writes.size === 0 && theirs.writes.size === 0) return 'untouched'

  for (const follows of [hasEveryWrite, hasPassedThrough]) {
    const [theyFollow, weFollow] = [follows(theirs, mine), follows(mine, theirs)]
    if (theyFollow !== weFollow) return theyFollow ? 'theirs' : 'mine'
  }
  return 'conflict'
}

function hasEveryWrite(later: Lineage, earlier: Lineage): boolean {
  return earlier.writes.keys().every((id) => later.writes.has(id))
}

/** Both wrote the same text, and one side has gone on from it. */
function hasPassedThrough(later: Lineage, earlier: Lineage): boolean {
  const own = [...later.writes].filter(([id]) => !earlier.writes.has(id))
  return earlier.latest.some(
    (id) => later.writes.has(id) || own.some(([, wrote]) => wrote === earlier.writes.get(id)),
  )
}
