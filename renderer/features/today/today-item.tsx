import { Sunrise } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { openToday, usePlace } from '../../shell/navigation.ts'
import { ListItem } from '../../ui/list-item.tsx'
import { Tag } from '../../ui/marks.tsx'

/** The sidebar's way to Today, with the count of unread notices. */
export function TodayItem(): ReactNode {
  const isCurrent = usePlace((place) => place.screen === 'today')
  const { data, isError } = useAnswer('notices.list', { limit: 1 })

  return (
    <ListItem current={isCurrent} onClick={() => openToday()}>
      <Sunrise /> <span className="grow">Today</span>
      {isError && <Tag>unknown</Tag>}
      {data && data.unread > 0 && <Tag tone="attention">{data.unread.toLocaleString()}</Tag>}
    </ListItem>
  )
}
