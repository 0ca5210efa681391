import { z } from 'zod'
import { excerpt } from '../../../base/text.ts'
import { CroftError, type Task } from '../../../contract/index.ts'
import { type ActionOutput, type Tool, wordless } from '../../../guards/pipeline/index.ts'
import { toolArguments } from '../arguments.ts'
import type { Tasks } from './tasks.ts'

const input = toolArguments(
  { task_id: z.string() },
  { bash_id: 'task_id', shell_id: 'task_id', id: 'task_id' },
)
type TaskTool = Tool<z.infer<typeof input>>

export function createBashOutput(tasks: Tasks): TaskTool {
  return {
    name: 'BashOutput',
    description: 'I read what a background command has printed, and whether it still runs.',
    offeredWith: ['Bash'],
    input,
    plan: ({ task_id: id }, { caller }) => ({
      summary: `Check on ${excerpt(id, 40)}`,
      admittedBy: ['Bash'],
      effects: [],
      governed: wordless,
      run: () => Promise.resolve(report(tasks.news(caller, id))),
    }),
  }
}

export function createKillShell(tasks: Tasks): TaskTool {
  return {
    name: 'KillShell',
    description: 'I end a background command.',
    offeredWith: ['Bash'],
    input,
    plan: ({ task_id: id }, { caller }) => ({
      summary: `Stop ${excerpt(id, 40)}`,
      admittedBy: ['Bash'],
      effects: [],
      governed: wordless,
      run: async () => ({ text: stateOf(await tasks.stop(caller, id)) }),
    }),
  }
}

/** A task that went wrong is a failed call, so that a person sees it beside the reply. */
function report({ task, output }: { task: Task; output: string | null }): ActionOutput {
  const hasFailed =
    task.state === 'interrupted' || (task.state === 'ended' && task.exitStatus !== 0)
  if (hasFailed)
    return { text: output ?? '', failure: new CroftError('command_failed', stateOf(task)) }

  return { text: [stateOf(task), output].filter(Boolean).join('\n') }
}

function stateOf({ id, ending }: Task): string {
  return `${id}: ${ending ?? 'It is still running.'}`
}
