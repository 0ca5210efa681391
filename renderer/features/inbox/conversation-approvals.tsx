import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Loaded } from '../../ui/states.tsx'
import { TasksUnderWay } from '../pools/handed-tasks.tsx'
import { InboxCard } from './inbox-card.tsx'
import { openItems } from './open-items.ts'

/** What a conversation's turn, runs or handed tasks wait for. The items may be on any page. */
export function ConversationApprovals({ conversationId }: { conversationId: string }): ReactNode {
  const open = useQuery({ queryKey: ['inbox.list', 'whole'], queryFn: openItems, gcTime: 0 })
  const handed = useAnswer('pools.tasks', { conversationId })
  const ids = [conversationId, ...(handed.data?.tasks ?? []).map((task) => task.conversationId)]

  return (
    <>
      <ErrorNotice error={open.error ? null : handed.error} onRetry={handed.refetch} />
      {handed.data && <TasksUnderWay tasks={handed.data.tasks} />}
      <Loaded query={open}>
        {(items) =>
          items
            .filter(({ kind }) => kind === 'approval' || kind === 'escalation')
            .filter((item) => ids.some((id) => id === item.conversationId))
            .map((item) => <InboxCard key={item.id} item={item} inItsConversation />)
        }
      </Loaded>
    </>
  )
}
