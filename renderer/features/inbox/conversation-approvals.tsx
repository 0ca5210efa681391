import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Loaded } from '../../ui/states.tsx'
import { InboxCard } from './inbox-card.tsx'
import { openItems } from './open-items.ts'

/** What a conversation's turn or runs wait for. They are the newest items, so may be on any page. */
export function ConversationApprovals({ conversationId }: { conversationId: string }): ReactNode {
  const open = useQuery({ queryKey: ['inbox.list', 'whole'], queryFn: openItems, gcTime: 0 })

  return (
    <Loaded query={open}>
      {(items) =>
        items
          .filter(({ kind }) => kind === 'approval' || kind === 'escalation')
          .filter((item) => item.conversationId === conversationId)
          .map((item) => <InboxCard key={item.id} item={item} inItsConversation />)
      }
    </Loaded>
  )
}
