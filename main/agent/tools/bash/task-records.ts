import { randomBytes } from 'node:crypto'
import type { AgentCaller, Caller } from '../../../base/caller.ts'
import type { Foundation } from '../../../base/foundation.ts'
import { excerpt } from '../../../base/text.ts'
import { CroftError, type Task } from '../../../contract/index.ts'
import { bashLimits } from './limits.ts'

export type TaskEnd = Required<Pick<Task, 'state' | 'ending'>> & Pick<Task, 'exitStatus'>

export interface TaskRecords {
  add(caller: AgentCaller, command: string): string
  end(caller: AgentCaller, id: string, end: TaskEnd, output: string): void
  /** A person's tasks or, for an agent, its own. Newest first. */
  of(caller: Caller): Task[]
  find(caller: Caller, id: string): Task
  /** Null where a crash took it. */
  outputOf(id: string): string | null
  markInterrupted(): void
}

type TaskRow = Omit<Task, 'ending' | 'exitStatus'> & {
  ending: string | null
  exitStatus: number | null
}

export function createTaskRecords({ store, events, clock }: Foundation): TaskRecords {
  function of({ person, agent }: Caller): Task[] {
    const rows = store.all<TaskRow>(
      `SELECT tasks.id, agents.name AS agent, command, state, ending, exit_status AS exitStatus,
              started_at AS startedAt
       FROM tasks JOIN agents ON agents.id = agent_id
       WHERE tasks.person_id = :person AND (:agent IS NULL OR agent_id = :agent)
       ORDER BY tasks.rowid DESC`,
      { person: person.id, agent: agent?.id ?? null },
    )
    return rows.map(({ ending, exitStatus, ...row }) => ({
      ...row,
      ending: ending ?? undefined,
      exitStatus: exitStatus ?? undefined,
    }))
  }

  return {
    of,

    add: (caller, command) =>
      store.transaction(() => {
        const ended = of(caller).filter(({ state }) => state !== 'running')
        for (const { id } of ended.slice(bashLimits.endedTasksPerAgent - 1))
          store.run('DELETE FROM tasks WHERE id = ?', id)

        // Short, since a model has to copy it.
        const id = `task-${randomBytes(4).toString('hex')}`
        store.run(
          `INSERT INTO tasks (id, person_id, agent_id, command, state, started_at)
           VALUES (?, ?, ?, ?, 'running', ?)`,
          id,
          caller.person.id,
          caller.agent.id,
          command,
          clock.now().toISOString(),
        )
        events.record(caller.person.id, { type: 'tasks.changed' })
        return id
      }),

    end: ({ person }, id, { state, ending, exitStatus = null }, output) =>
      store.transaction(() => {
        const sql =
          'UPDATE tasks SET state = ?, ending = ?, exit_status = ?, output = ? WHERE id = ?'
        store.run(sql, state, ending, exitStatus, output, id)
        events.record(person.id, { type: 'tasks.changed' })
      }),

    find(caller, id) {
      const tasks = of(caller)
      const task = tasks.find((each) => each.id === id.trim())
      if (task) return task

      throw new CroftError('not_found', `There is no background task "${excerpt(id, 40)}".`, {
        remedy: `The tasks are: ${tasks.map((each) => each.id).join(', ') || 'none'}.`,
      })
    },

    outputOf: (id) =>
      store.one<{ output: string | null }>('SELECT output FROM tasks WHERE id = ?', id).output,

    markInterrupted() {
      const ending = 'Croft crashed while it ran, so its outcome is unknown.'
      store.run(
        "UPDATE tasks SET state = 'interrupted', ending = ? WHERE state = 'running'",
        ending,
      )
    },
  }
}
