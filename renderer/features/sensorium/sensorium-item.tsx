import { Activity } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { goTo, openSensorium, usePlace } from '../../shell/navigation.ts'
import { ListItem } from '../../ui/list-item.tsx'
import { Tag } from '../../ui/marks.tsx'

/** The sidebar's way to the sensorium, with the count of unread notices. */
export function SensoriumItem(): ReactNode {
  const isCurrent = usePlace((place) => place.screen === 'sensorium')
  const { data, isError } = useAnswer('notices.list', { limit: 1 })
  const hasNews = data !== undefined && data.unread > 0

  return (
    <ListItem
      current={isCurrent}
      onClick={() => (hasNews ? openSensorium('beliefs') : goTo('sensorium'))}
    >
      <Activity /> <span className="grow">Sensorium</span>
      {isError && <Tag>unknown</Tag>}
      {hasNews && <Tag tone="attention">{data.unread.toLocaleString()}</Tag>}
    </ListItem>
  )
}
