import type { ReactNode } from 'react'
import { type HandedTask, isStillOpen } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { openConversation } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Tag, Time } from '../../ui/marks.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded } from '../../ui/states.tsx'

const words = {
  running: 'Working',
  waiting: 'Waits for you',
  done: 'Done',
  stopped: 'Stopped',
  failed: 'Failed',
}

function Open({ task: { conversationId, member } }: { task: HandedTask }): ReactNode {
  return (
    <Button
      small
      look="quiet"
      onClick={() => openConversation({ id: conversationId, agent: member })}
    >
      Open
    </Button>
  )
}

export function RecentTasks(): ReactNode {
  const listed = useAnswer('pools.tasks', {})

  return (
    <Loaded query={listed}>
      {({ tasks }) =>
        tasks.length > 0 && (
          <Section title="Recent tasks">
            <ul className="card divided">
              {tasks.map((task) => (
                <li key={task.conversationId} className="row">
                  <div className="grow">
                    <p className="truncate">{task.title}</p>
                    <p className="hint">
                      To {task.member}, in {task.pool} · <Time at={task.at} />
                    </p>
                  </div>
                  <Tag tone={task.state === 'failed' ? 'failure' : 'plain'}>
                    {words[task.state]}
                  </Tag>
                  <Open task={task} />
                </li>
              ))}
            </ul>
          </Section>
        )
      }
    </Loaded>
  )
}

/** The tasks that a conversation's turn is waiting on. */
export function TasksUnderWay({ tasks }: { tasks: HandedTask[] }): ReactNode {
  return tasks
    .filter(({ state }) => isStillOpen(state))
    .map((task) => (
      <div key={task.conversationId} className="row">
        <p className="hint" role="status">
          {task.member} is working on a task from {task.asker}.
        </p>
        <Open task={task} />
      </div>
    ))
}
