import { MessagesSquare } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { openCouncil, usePlace } from '../../shell/navigation.ts'
import { ListItem } from '../../ui/list-item.tsx'
import { useOffers } from '../people/use-offers.ts'

/** In the sidebar once there are several agents, or a council has been called some other way. */
export function CouncilsItem({ agentCount }: { agentCount: number }): ReactNode {
  const isCurrent = usePlace((place) => place.screen === 'councils')
  const { adult } = useOffers()
  const { data, isError } = useAnswer('councils.list', { limit: 1 }, { enabled: adult })
  const isWanted = agentCount > 1 || isCurrent || isError || data?.councils[0] !== undefined
  if (!adult || !isWanted) return null

  return (
    <ListItem current={isCurrent} onClick={() => openCouncil(null)}>
      <MessagesSquare /> Councils
    </ListItem>
  )
}
