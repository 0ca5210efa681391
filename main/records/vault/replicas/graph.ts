import type { ParsedCommit } from '../git/commits.ts'
import type { Repository } from '../git/repository.ts'
import type { TreeChange } from '../git/trees.ts'
import type { CommitRecord } from '../history-index.ts'
import { faultOfPath } from '../note-ids.ts'
import { isMerge, joinsReplica } from './summaries.ts'

/** Commits by id, each after its parents. */
export type Commits = Map<string, ParsedCommit>

type Reader = Pick<Repository, 'readCommit'>

export async function ancestry(
  repository: Reader,
  tips: string[],
  known: { has(id: string): boolean } = new Set(),
  parentsOf = (commit: ParsedCommit) => commit.parents,
): Promise<Commits> {
  const found: Commits = new Map()
  const stack: { id: string; commit?: ParsedCommit }[] = tips.map((id) => ({ id }))

  for (let step = stack.pop(); step; step = stack.pop()) {
    const { id } = step
    if (step.commit) found.set(id, step.commit)
    if (found.has(id) || known.has(id)) continue

    const commit = await repository.readCommit(id)
    const parents = parentsOf(commit).toReversed()
    stack.push({ id, commit }, ...parents.map((parent) => ({ id: parent })))
  }
  return found
}

/** The part of a history that some machine accepted, and that is not known yet. */
export function acceptedAncestry(
  repository: Reader,
  tips: string[],
  known?: { has(id: string): boolean },
): Promise<Commits> {
  return ancestry(repository, tips, known, (commit) =>
    commit.parents.slice(0, joinsReplica(commit) ? 2 : 1),
  )
}

export async function changesIn(
  repository: Repository,
  { tree, parents }: ParsedCommit,
  parent = parents[0],
): Promise<TreeChange[]> {
  const before = parent === undefined ? null : (await repository.readCommit(parent)).tree
  return repository.trees.compare(before, tree)
}

export type Telling = NonNullable<CommitRecord['telling']>

export async function tellingOf(
  repository: Repository,
  arrivals: Commits,
  outcome: { treeBefore: string; changes: TreeChange[] },
): Promise<Telling> {
  const brought: CommitRecord[] = []
  const last = new Map<string, string | null>()
  for (const [commit, parsed] of arrivals) {
    if (isMerge(parsed)) continue
    const changes = (await changesIn(repository, parsed)).filter(({ path }) => !faultOfPath(path))
    const { author, at, summary } = parsed
    brought.push({ commit, author: author.name, at: at.toISOString(), summary, changes })
    for (const { path, revision } of changes) last.set(path, revision)
  }

  const changed = new Map(outcome.changes.map(({ path, revision }) => [path, revision]))
  const closing = outcome.changes.filter(({ path }) => !last.has(path))
  for (const [path, previous] of last) {
    const revision = changed.has(path)
      ? (changed.get(path) ?? null)
      : await repository.trees.find(outcome.treeBefore, path)
    if (revision !== previous) closing.push({ path, previous, revision })
  }
  return { brought, closing }
}
