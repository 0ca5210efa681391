import type { Caller, Handlers } from '../../../base/caller.ts'
import { toCroftError } from '../../../base/failures.ts'
import { CroftError, type Launch, type Task } from '../../../contract/index.ts'
import type { Actor } from '../../../guards/pipeline/index.ts'
import type { ProcessNeeds } from '../needs.ts'
import { type CappedOutput, createCappedOutput } from './capped-output.ts'
import { bashLimits } from './limits.ts'
import { type ShellEnd, type ShellProcess, startShell } from './shell-process.ts'
import { createTaskRecords, type TaskEnd } from './task-records.ts'

/** Commands that go on after their call has returned. */
export interface Tasks {
  handlers: Handlers<`tasks.${string}`>
  start(actor: Actor, line: string, launch: Launch): Promise<Task>
  /** While it runs, what it has printed since the last time; afterwards, all of it. */
  news(caller: Caller, id: string): { task: Task; output: string | null }
  stop(caller: Caller, id: string): Promise<Task>
  close(): Promise<void>
}

interface Running {
  actor: Actor
  output: CappedOutput
  unread: CappedOutput
  process: Promise<ShellProcess>
  stoppedBecause?: string
  /** Resolves once its end is stored. */
  recorded?: Promise<void>
}

export function createTasks(needs: ProcessNeeds): Tasks {
  const records = createTaskRecords(needs)
  // No process outlives the runtime that started it.
  records.markInterrupted()
  const running = new Map<string, Running>()
  const newOutput = () => createCappedOutput(bashLimits.keptBytes)

  async function halt(task: Running | undefined, because: string): Promise<void> {
    if (!task) return
    task.stoppedBecause ??= because
    const [started] = await Promise.allSettled([task.process])
    if (started.status === 'fulfilled') started.value.stop()
    await task.recorded
  }

  /** A wall is fixed when its process starts, so a task must not outlive the rights that it had. */
  function watchRights(task: Running): () => void {
    const { caller, folders } = task.actor
    return needs.events.subscribe(caller.person.id, ({ type }) => {
      if (type !== 'agents.changed' && type !== 'folders.changed') return

      const now = needs.actorOf(caller)
      const hasLostFolder = folders.some(({ path }) => !now.folders.some((it) => it.path === path))
      if (hasLostFolder) void halt(task, 'a folder that it could reach was taken from its agent')
      else if (!now.agent.tools.Bash) void halt(task, 'Bash was switched off')
    })
  }

  async function follow(id: string, task: Running): Promise<void> {
    const unwatch = watchRights(task)
    const end = await task.process
      .then(({ ended }) => ended)
      .then(
        (ended) => endOf(ended, task.stoppedBecause),
        (error: unknown): TaskEnd => ({ state: 'ended', ending: toCroftError(error).message }),
      )
    unwatch()
    running.delete(id)
    records.end(task.actor.caller, id, end, task.output.text())
  }

  async function stop(caller: Caller, id: string): Promise<Task> {
    const by = caller.agent?.name ?? caller.person.name
    await halt(running.get(records.find(caller, id).id), `${by} asked for that`)
    return records.find(caller, id)
  }

  return {
    stop,

    async start(actor, line, launch) {
      const { caller } = actor
      refuseTooMany(records.of(caller))

      const id = records.add(caller, line)
      const task: Running = {
        actor,
        output: newOutput(),
        unread: newOutput(),
        process: startShell(launch, (chunk) => {
          task.output.add(chunk)
          task.unread.add(chunk)
        }),
      }
      running.set(id, task)
      task.recorded = follow(id, task).catch((error: unknown) =>
        needs.log.failure('storing the end of a background task', error),
      )
      await task.process
      return records.find(caller, id)
    },

    news(caller, id) {
      const task = records.find(caller, id)
      const live = running.get(task.id)
      if (!live) return { task, output: records.outputOf(task.id) }

      const output = live.unread.text()
      live.unread = newOutput()
      return { task, output }
    },

    async close() {
      await Promise.all([...running.values()].map((task) => halt(task, 'Croft was closing')))
    },

    handlers: {
      'tasks.list': ({ agent }, caller) => ({
        tasks: records.of(agent === undefined ? caller : needs.agents.narrow(caller, agent)),
      }),
      'tasks.read'({ id }, caller) {
        const task = records.find(caller, id)
        return { ...task, output: running.get(task.id)?.output.text() ?? records.outputOf(task.id) }
      },
      'tasks.stop': ({ id }, caller) => stop(caller, id),
    },
  }
}

function refuseTooMany(tasks: Task[]): void {
  const ids = tasks.filter(({ state }) => state === 'running').map(({ id }) => id)
  if (ids.length < bashLimits.runningTasksPerAgent) return

  throw new CroftError('busy', `${ids.length} background tasks are running, which is the most.`, {
    remedy: `End one with KillShell: ${ids.join(', ')}.`,
  })
}

function endOf({ status, began }: ShellEnd, stoppedBecause: string | undefined): TaskEnd {
  if (stoppedBecause) return { state: 'stopped', ending: `It was stopped: ${stoppedBecause}.` }

  const ending = began
    ? `It ended with exit status ${status}.`
    : 'It did not run: its shell could not start in the working folder.'
  return { state: 'ended', ending, exitStatus: status }
}
