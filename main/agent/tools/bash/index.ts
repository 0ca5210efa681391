import type { Tool } from '../../../guards/pipeline/index.ts'
import type { ProcessNeeds } from '../needs.ts'
import { createBash } from './bash.ts'
import { createBashOutput, createKillShell } from './task-tools.ts'
import { createTasks, type Tasks } from './tasks.ts'
import { createWorkingFolders } from './working-folders.ts'

export interface Shell extends Pick<Tasks, 'handlers' | 'close'> {
  tools: Tool[]
}

export function createShell(needs: ProcessNeeds): Shell {
  const tasks = createTasks(needs)
  const folders = createWorkingFolders(needs.store, needs.fence)
  const { handlers, close } = tasks

  return {
    tools: [
      createBash({ wall: needs.wall, folders, tasks }),
      createBashOutput(tasks),
      createKillShell(tasks),
    ],
    handlers,
    close,
  }
}
