import { acceptedLine, repositoryAt } from './git/repository.ts'
import type { CommitRecord } from './history-index.ts'
import { acceptedAncestry, tellingOf } from './replicas/graph.ts'
import { isMerge } from './replicas/summaries.ts'

export interface Replay {
  /** Oldest first. */
  commits: CommitRecord[]
  notes: { path: string; revision: string; bytes: Uint8Array }[]
}

/** Everything that the indexes hold, read from git alone. */
export async function replayVault({
  folder,
  head,
}: {
  folder: string
  head: string
}): Promise<Replay> {
  const repository = repositoryAt(folder)
  const line = []
  for await (const commit of acceptedLine(repository, head)) {
    const { id, tree, author, at, summary } = commit
    const merged = isMerge(commit) ? commit.parents[1] : undefined
    line.push({
      tree,
      merged,
      record: { commit: id, author: author.name, at: at.toISOString(), summary },
    })
  }

  const replay: Replay = { commits: [], notes: [] }
  let before: string | null = null
  const told = new Set<string>()
  for (const { tree, merged, record } of line.reverse()) {
    const commit: CommitRecord = {
      ...record,
      changes: await repository.trees.compare(before, tree),
    }
    if (merged !== undefined && before !== null) {
      const arrivals = await acceptedAncestry(repository, [merged], told)
      commit.telling = await tellingOf(repository, arrivals, {
        treeBefore: before,
        changes: commit.changes,
      })
      for (const id of arrivals.keys()) told.add(id)
    }
    replay.commits.push(commit)
    told.add(record.commit)
    before = tree
  }

  for (const { path, revision } of await repository.trees.compare(null, before)) {
    if (revision === null) continue
    // A copy, since a slice would take its whole buffer along to the main thread.
    const bytes = new Uint8Array(await repository.objects.read(revision, 'blob'))
    replay.notes.push({ path, revision, bytes })
  }
  return replay
}
