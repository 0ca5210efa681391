import { realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { unlessMissing } from '../../base/failures.ts'
import { createWorker } from '../../base/workers.ts'
import { CroftError, type Project } from '../../contract/index.ts'
import { findUnplanted } from '../../guards/wall/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import type { Git } from './git-files.ts'
import type { TreeJobs } from './project-tree.worker.ts'
import type { Projects } from './projects.ts'
import { createRegistry } from './registry.ts'

export type { Projects } from './projects.ts'

/** The worker remembers the files' hashes for as long as it lives. */
const workerIdleMs = 10 * 60_000

export function createProjects(needs: HouseholdNeeds & Pick<Projects, 'worktreesOf'>): Projects {
  const { home, folders } = needs
  const { remove, ...registry } = createRegistry(needs)
  const worker = createWorker<TreeJobs>('project-tree', import.meta.url, { idleMs: workerIdleMs })

  function gitFor({ path }: Project): Git {
    const writable = [home.root, path, ...folders.everyPath()]
    const program = findUnplanted(process.platform === 'win32' ? 'git.exe' : 'git', writable)
    if (program) return { program, emptyRepository: join(home.root, 'empty-repository') }

    throw new CroftError('not_found', "Git is not installed, and it tells a project's version.", {
      remedy: 'Install git.',
    })
  }

  async function placeOf(project: Project): Promise<{ git: Git; folder: string }> {
    const { name, path } = project
    if ((await unlessMissing(realpath(path))) !== path) {
      throw new CroftError('file_error', `The folder of the project "${name}" is gone: ${path}.`, {
        remedy: 'Put it back, or remove the project.',
      })
    }
    return { git: gitFor(project), folder: path }
  }

  return {
    ...registry,
    treeOf: async (project) => worker.run('treeOf', await placeOf(project)),
    filesOf: async (project) => worker.run('namesOf', await placeOf(project)),
    worktreesOf: needs.worktreesOf,
    gitProgram: (project) => gitFor(project).program,
    close: () => worker.stop(),

    handlers: {
      'projects.add': ({ path, name }, caller) => registry.add(caller, path, name),
      'projects.list': (_input, caller) => ({
        projects: registry.visibleTo(caller),
        worktrees: needs.worktreesOf(caller),
      }),
      'projects.remove'({ name }, caller) {
        remove(caller, name)
        return {}
      },
    },
  }
}
