import { serveJobs } from '../../base/workers.ts'
import type { Git } from './git-files.ts'
import type { Tree } from './projects.ts'
import { hashTree, type Remembered } from './tree-hash.ts'

const byFolder = new Map<string, Remembered>()

function treeOf({ git, folder }: { git: Git; folder: string }): Tree {
  const remembered = byFolder.get(folder) ?? new Map<string, string>()
  byFolder.set(folder, remembered)
  return hashTree(git, folder, remembered)
}

const jobs = { treeOf }
export type TreeJobs = typeof jobs

serveJobs(jobs)
