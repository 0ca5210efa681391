import type { ReactNode } from 'react'
import type { Agent } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { Tag } from '../../ui/marks.tsx'
import { networkOf, whatItMeans } from './wording.ts'
import './wall.css'

/** Whether this agent's commands are walled in, and what they can reach. */
export function WallBadge({ agent }: { agent: Agent }): ReactNode {
  const { data: state, error } = useAnswer('wall.status', {})

  return (
    <span className="wall-badge" title={state ? whatItMeans(state, agent) : error?.message}>
      {!state ? (
        <Tag>{error ? 'Wall unknown' : 'Proving the wall…'}</Tag>
      ) : state.stands ? (
        <Tag>Walled · {networkOf(state, agent)}</Tag>
      ) : (
        <Tag tone="attention">No wall</Tag>
      )}
    </span>
  )
}
