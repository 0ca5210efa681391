import { toCroftError } from '../../base/failures.ts'
import {
  type BackupStatus,
  type BackupSummary,
  type BackupTask,
  CroftError,
} from '../../contract/index.ts'
import { createPorter, type Porter } from './porter.ts'

/** Runs one long task at a time, and remembers how the last one ended. */
export interface Tasks {
  /** Throws `busy` while another runs. The promise need not be awaited. */
  start(task: BackupTask, work: (porter: Porter) => Promise<BackupSummary>): Promise<BackupSummary>
  requireFree(): void
  status(): Pick<BackupStatus, 'running' | 'last'>
  /** Resolves when the task has cleared up. */
  cancel(): Promise<void>
  idle(): Promise<void>
}

const progressMs = 500

export function createTasks(announce: () => void): Tasks {
  let running: { task: BackupTask; porter: Porter; ended: Promise<unknown> } | undefined
  let last: BackupStatus['last'] = null

  function requireFree(): void {
    if (!running) return
    throw new CroftError('busy', 'A backup is being made, verified or unpacked already.', {
      remedy: 'Wait for it, or stop it.',
    })
  }

  async function idle(): Promise<void> {
    await running?.ended
  }

  return {
    requireFree,
    idle,

    start(task, work) {
      requireFree()
      const porter = createPorter()
      const ticks = setInterval(announce, progressMs).unref()

      async function run(): Promise<BackupSummary> {
        try {
          const backup = await work(porter)
          last = { task, backup }
          return backup
        } catch (error) {
          last = { task, error: toCroftError(error).toJSON() }
          throw error
        } finally {
          clearInterval(ticks)
          await porter.stop()
          running = undefined
          announce()
        }
      }

      const result = run()
      running = { task, porter, ended: Promise.allSettled([result]) }
      announce()
      return result
    },

    status: () =>
      running
        ? { running: { task: running.task, ...running.porter.progress() }, last: null }
        : { running: null, last },

    async cancel() {
      await running?.porter.stop()
      await idle()
    },
  }
}
