import { resolve } from 'node:path'
import { toCroftError } from '../../../base/failures.ts'
import { portablePath } from '../../../base/home/index.ts'
import type { Store } from '../../../base/store/index.ts'
import { type FileFence, realLocation } from '../../../guards/fences/index.ts'
import type { Actor } from '../../../guards/pipeline/index.ts'

/** Where each agent's next command starts. It lasts across conversations and restarts. */
export interface WorkingFolders {
  /** `remark` says why, where it is not the folder in which the last command ended. */
  of(actor: Actor): Promise<{ path: string; remark?: string }>
  /** Undefined stands for the workspace. */
  keep(actor: Actor, path: string | undefined): Promise<void>
}

export function createWorkingFolders(store: Store, fence: FileFence): WorkingFolders {
  return {
    async of({ caller, agent }) {
      const workspace = await realLocation(agent.workspace)
      const sql = 'SELECT path FROM working_folders WHERE person_id = ? AND agent_id = ?'
      const kept = store.get<{ path: string }>(sql, caller.person.id, caller.agent.id)?.path
      if (!kept) return { path: workspace }

      const path = resolve(workspace, kept)
      try {
        await fence.check({ access: 'read', path }, agent.workspace)
        return { path }
      } catch (error) {
        // From a fenced folder every line is refused, even the one that would leave it.
        const why = toCroftError(error).message
        return { path: workspace, remark: `This ran in the workspace, not in ${path}. ${why}` }
      }
    },

    async keep({ caller, agent }, path) {
      const kept = path === undefined ? '' : portablePath(path, await realLocation(agent.workspace))
      store.run(
        `INSERT INTO working_folders VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET path = excluded.path WHERE path != excluded.path`,
        caller.person.id,
        caller.agent.id,
        kept,
      )
    },
  }
}
