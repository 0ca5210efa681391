import type { ReactNode } from 'react'
import { describeFailure, type Schedule, type ScheduleRun } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { openConversation } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Tag, Time } from '../../ui/marks.tsx'
import { Loaded } from '../../ui/states.tsx'
import { Markdown } from '../markdown/markdown.tsx'
import './schedules.css'

const states: Record<ScheduleRun['state'], [string, 'plain' | 'attention' | 'failure']> = {
  running: ['running', 'attention'],
  waiting: ['waits for your answer', 'attention'],
  done: ['done', 'plain'],
  delivered: ['delivered', 'plain'],
  failed: ['failed', 'failure'],
  stopped: ['stopped', 'plain'],
  skipped: ['skipped: the run before had not ended', 'plain'],
}

export function RunState({ run }: { run: ScheduleRun }): ReactNode {
  const [words, tone] = states[run.state]
  return <Tag tone={tone}>{words}</Tag>
}

export function PastRuns({ schedule: { id, agent } }: { schedule: Schedule }): ReactNode {
  return (
    <Loaded query={useAnswer('schedules.runs', { id })}>
      {({ runs }) => (
        <ol className="divided" aria-label="Past runs">
          {runs.map((run) => (
            <RunRow key={run.id} run={run} agent={agent} />
          ))}
        </ol>
      )}
    </Loaded>
  )
}

export function RunRow(props: { run: ScheduleRun; agent?: string; title?: string }): ReactNode {
  const { run, agent, title } = props
  const { at, dueAt, conversationId: id, reply, error } = run

  return (
    <li className="stack tight">
      <div className="row wrap">
        {title && <strong>{title}</strong>}
        <Time at={at} />
        <RunState run={run} />
        <span className="hint grow">{dueAt === null && 'by hand'}</span>
        {id && agent && (
          <Button small look="quiet" onClick={() => openConversation({ id, agent })}>
            Open the conversation
          </Button>
        )}
      </div>
      {error && <p className="soft">{describeFailure(error)}</p>}
      {reply && (
        <div className="run-reply" tabIndex={0}>
          <Markdown text={reply} />
        </div>
      )}
    </li>
  )
}
