import type { ReactNode } from 'react'
import { describeVersion, type Run } from '../../../main/contract/index.ts'
import { usePages } from '../../client/queries.ts'
import { openRun } from '../../shell/navigation.ts'
import { ListItem, moveWithArrows } from '../../ui/list-item.tsx'
import { Time } from '../../ui/marks.tsx'
import { Loaded, ShowMore } from '../../ui/states.tsx'
import { StateMark } from './state-mark.tsx'

const runsAtOnce = 15

export function RunList({ kind, name }: Partial<Pick<Run, 'kind' | 'name'>>): ReactNode {
  const pages = usePages('runs.list', { kind, name, limit: runsAtOnce })

  return (
    <Loaded query={pages}>
      {(loaded) => {
        const runs = loaded.flatMap((page) => page.runs)
        if (runs.length === 0)
          return <p className="hint">Nothing has run yet. Each run appears here as it starts.</p>

        return (
          <>
            <ul className="work-list" aria-label="Runs" onKeyDown={moveWithArrows}>
              {runs.map((run) => (
                <RunRow key={run.runId} run={run} />
              ))}
            </ul>
            <ShowMore query={pages} />
          </>
        )
      }}
    </Loaded>
  )
}

function RunRow({ run }: { run: Run }): ReactNode {
  const about = [run.version && describeVersion(run.version), run.launchedBy.name]

  return (
    <li>
      <ListItem onClick={() => openRun(run.runId)}>
        <span className="grow truncate">
          <strong>{run.name}</strong>{' '}
          <span className="hint">{about.filter(Boolean).join(' · ')}</span>
        </span>
        <StateMark state={run.state} />
        <Time at={run.startedAt} />
      </ListItem>
    </li>
  )
}
