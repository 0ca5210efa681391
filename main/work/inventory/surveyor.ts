import { createQueue } from '../../base/queue.ts'
import { createWorker, type WorkerClient } from '../../base/workers.ts'
import { CroftError, type Project } from '../../contract/index.ts'
import { tookTooLong } from './deadline.ts'
import { inventoryLimits } from './facts.ts'
import type { InventoryJobs, StoredReading } from './inventory.worker.ts'
import type { InventoryNeeds } from './needs.ts'

type Ask = WorkerClient<InventoryJobs>['run']

export interface Surveyor {
  /** Reads what has changed in a project, and then lets `use` ask about it. One at a time. */
  survey<Value>(project: Project, use: (ask: Ask) => Promise<Value>): Promise<Value>
  close(): Promise<void>
}

/** Few enough that the main thread is not held up. */
const rowsAtOnce = 1000
/** The worker watches the time between files. This is for a parser that is stuck inside one. */
const stuckSeconds = inventoryLimits.seconds + 30

export function createSurveyor({ store, projects }: InventoryNeeds): Surveyor {
  const worker = createWorker<InventoryJobs>('inventory', import.meta.url, { idleMs: 5 * 60_000 })
  const queue = createQueue()
  let isClosed = false

  const ask: Ask = (job, input) => {
    if (isClosed) return Promise.reject(new CroftError('runtime_unavailable', 'Croft is closing.'))
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        reject(tookTooLong())
        void worker.stop()
      }, stuckSeconds * 1000)
      void worker
        .run(job, input)
        .then(resolve, reject)
        .finally(() => clearTimeout(timer))
    })
  }

  async function remind({ id }: Project): Promise<void> {
    const sql = `SELECT path, reading FROM inventory_readings
                 WHERE project_id = ? AND path > ? ORDER BY path LIMIT ${rowsAtOnce}`
    for (let after: string | undefined = ''; after !== undefined;) {
      const rows: { path: string; reading: string }[] = store.all(sql, id, after)
      await ask('remind', rows)
      after = rows[rowsAtOnce - 1]?.path
    }
  }

  /** The project may have been removed meanwhile, or its person erased. */
  function put({ id }: Project, [path, reading]: StoredReading): void {
    const sql = `INSERT OR REPLACE INTO inventory_readings
                 SELECT id, ?, ? FROM projects WHERE id = ? AND removed_at IS NULL`
    if (reading !== null) store.run(sql, path, reading, id)
    else store.run('DELETE FROM inventory_readings WHERE project_id = ? AND path = ?', id, path)
  }

  async function keep(project: Project): Promise<void> {
    for (let isFull = true; isFull;) {
      const changes = await ask('takeChanges', rowsAtOnce)
      if (changes.length > 0) store.transaction(() => changes.forEach((each) => put(project, each)))
      isFull = changes.length === rowsAtOnce
    }
  }

  return {
    survey: (project, use) =>
      queue.run(async () => {
        if (!(await ask('turnTo', project.id))) await remind(project)
        const names = await projects.filesOf(project)
        // What was read before the time ran out is kept too, so that the next try gets further.
        await ask('read', { folder: project.path, names }).finally(() => keep(project))
        return use(ask)
      }),

    async close() {
      isClosed = true
      await worker.stop()
      await queue.drained()
    },
  }
}
