import { useQuery } from '@tanstack/react-query'
import { Scale } from 'lucide-react'
import type { ReactNode } from 'react'
import { contradictionLimits } from '../../../../main/contract/index.ts'
import { openDecisions } from '../../../shell/navigation.ts'
import { Button } from '../../../ui/button.tsx'
import { Notice } from '../../../ui/notice.tsx'
import { Empty, Loaded } from '../../../ui/states.tsx'
import { InboxCard } from '../../inbox/inbox-card.tsx'
import { openItems } from '../../inbox/open-items.ts'

/** The inbox's contradictions, for all of a person's agents. */
export function ContradictionsTab(): ReactNode {
  const open = useQuery({ queryKey: ['inbox.list', 'whole'], queryFn: openItems, gcTime: 0 })

  return (
    <Loaded query={open}>
      {(all) => {
        const items = all.filter(({ kind }) => kind === 'contradiction')
        if (items.length === 0) return <Nothing />
        return (
          <div className="stack">
            {items.length >= contradictionLimits.open && (
              <Notice tone="attention">
                No more are added until you settle some of these. Agents are still checked.
              </Notice>
            )}
            {items.map((item) => (
              <InboxCard key={item.id} item={item} />
            ))}
          </div>
        )
      }}
    </Loaded>
  )
}

function Nothing(): ReactNode {
  return (
    <Empty
      icon={Scale}
      title="No contradictions wait for you"
      action={<Button onClick={() => openDecisions('decided')}>See what is decided</Button>}
    >
      When an agent, or a new fact, goes against a fact that you approved, you see both here and say
      which stands.
    </Empty>
  )
}
