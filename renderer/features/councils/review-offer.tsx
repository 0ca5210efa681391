import { MessagesSquare } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { InboxItem } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { openCouncil } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { useOffers } from '../people/use-offers.ts'
import { CouncilDialog } from './council-dialog.tsx'

/** On a proposal or an escalation: calls a review council, or leads to the one that was called. */
export function ReviewOffer({ item: { id, kind } }: { item: InboxItem }): ReactNode {
  const isOffered = useOffers().adult && (kind === 'proposal' || kind === 'escalation')
  return isOffered && <ReviewButton id={id} />
}

function ReviewButton({ id }: { id: string }): ReactNode {
  const called = useAnswer('councils.list', { about: id, limit: 1 }).data?.councils[0]
  const [calling, setCalling] = useState(false)

  return (
    <>
      <Button
        look="quiet"
        icon={MessagesSquare}
        onClick={() => (called ? openCouncil(called.id) : setCalling(true))}
      >
        {called ? 'See the review' : 'Ask a council'}
      </Button>
      {calling && (
        <CouncilDialog subject={{ kind: 'inbox', id }} onClose={() => setCalling(false)} />
      )}
    </>
  )
}
