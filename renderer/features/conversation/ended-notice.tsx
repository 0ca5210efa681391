import type { ReactNode } from 'react'
import { Notice } from '../../ui/notice.tsx'
import { RestartOffer } from '../integrity/packs/restart-offer.tsx'

/** Takes the composer's place in a conversation that the gate has ended. */
export function EndedNotice({ conversationId }: { conversationId: string }): ReactNode {
  return (
    <Notice tone="plain">
      <p>This conversation takes no more messages.</p>
      <RestartOffer conversationId={conversationId} />
    </Notice>
  )
}
