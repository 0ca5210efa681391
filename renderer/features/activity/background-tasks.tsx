import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { Agent, Task } from '../../../main/contract/index.ts'
import { useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Verbatim } from '../../ui/fold.tsx'
import { Spinner } from '../../ui/spinner.tsx'
import { Loaded } from '../../ui/states.tsx'
import { toastFailure } from '../../ui/toasts.tsx'
import './activity.css'

const outputRefreshMs = 1000

/** Beside the composer, so that nothing runs unseen. Draws nothing while nothing runs. */
export function RunningTasks({ agent }: { agent: Agent }): ReactNode {
  const listed = useAnswer('tasks.list', { agent: agent.name })
  if (listed.isPending) return null

  return (
    <Loaded query={listed}>
      {({ tasks }) => <TaskList tasks={tasks.filter(({ state }) => state === 'running')} />}
    </Loaded>
  )
}

export function BackgroundTasks({ agent }: { agent: Agent }): ReactNode {
  const listed = useAnswer('tasks.list', { agent: agent.name })

  return (
    <Loaded query={listed}>
      {({ tasks }) => (
        <div className="card divided">
          <TaskList tasks={tasks} />
          {tasks.length === 0 && (
            <p className="soft">{agent.name} has not run a command in the background.</p>
          )}
        </div>
      )}
    </Loaded>
  )
}

function TaskList({ tasks }: { tasks: Task[] }): ReactNode {
  // Kept here, so that the dialog stays open when its task ends and leaves the list.
  const [shown, setShown] = useState<string>()

  return (
    <>
      {tasks.map((task) => (
        <TaskRow key={task.id} task={task} onShow={() => setShown(task.id)} />
      ))}
      {shown && <TaskOutput id={shown} onClose={() => setShown(undefined)} />}
    </>
  )
}

function TaskRow({ task, onShow }: { task: Task; onShow: () => void }): ReactNode {
  const stopping = useAction(() => call('tasks.stop', { id: task.id }).catch(toastFailure))
  const isRunning = task.state === 'running'

  return (
    <div className="task-row row" role="group" aria-label={`Background task: ${task.command}`}>
      {isRunning && <Spinner />}
      <div className="grow">
        <p className="truncate">
          <code>{task.command}</code>
        </p>
        {task.ending && <p className="hint">{task.ending}</p>}
      </div>
      {isRunning && <span className="hint">In the background</span>}
      <Button small look="quiet" onClick={onShow}>
        Output
      </Button>
      {isRunning && (
        <Button small busy={stopping.isPending} onClick={() => stopping.mutate()}>
          End
        </Button>
      )}
    </div>
  )
}

function TaskOutput({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const read = useQuery({
    queryKey: ['tasks.read', { id }],
    queryFn: () => call('tasks.read', { id }),
    refetchInterval: ({ state }) => state.data?.state === 'running' && outputRefreshMs,
    gcTime: 0,
  })

  return (
    <Dialog title="Background task" onClose={onClose}>
      <Loaded query={read}>
        {({ command, ending, output }) => (
          <div className="stack tight">
            <Verbatim value={command} />
            <p className="hint">{ending ?? 'It is still running.'}</p>
            {output ? (
              <Verbatim value={output} />
            ) : (
              <p className="soft">{output === null ? 'Its output was lost.' : 'No output.'}</p>
            )}
          </div>
        )}
      </Loaded>
    </Dialog>
  )
}
