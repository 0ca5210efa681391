import { Sprout } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAction } from '../../../client/queries.ts'
import { call } from '../../../client/runtime.ts'
import { Button } from '../../../ui/button.tsx'
import { Dialog } from '../../../ui/dialog.tsx'
import { ErrorNotice } from '../../../ui/notice.tsx'
import { PackDialog } from './pack-dialog.tsx'

const explanation =
  'A restart pack holds what you have approved, what is still open, and your last request. ' +
  'You can edit it, and then begin a clean conversation from it.'

function useDrafting(conversationId: string) {
  return useAction(() => call('packs.restart', { conversationId }))
}

function DraftButton({ drafting }: { drafting: ReturnType<typeof useDrafting> }): ReactNode {
  return (
    <Button
      look="primary"
      icon={Sprout}
      busy={drafting.isPending}
      onClick={() => drafting.mutate()}
    >
      Make a restart pack
    </Button>
  )
}

/** Stands under a conversation that cannot go on. */
export function RestartOffer({ conversationId }: { conversationId: string }): ReactNode {
  const drafting = useDrafting(conversationId)

  return (
    <div className="stack tight">
      <div className="row wrap">
        <p className="hint grow pack-words">{explanation}</p>
        <DraftButton drafting={drafting} />
      </div>
      <ErrorNotice error={drafting.error} />
      {drafting.data && <PackDialog id={drafting.data.id} onClose={drafting.reset} />}
    </div>
  )
}

export function RestartDialog(props: { conversationId: string; onClose: () => void }): ReactNode {
  const drafting = useDrafting(props.conversationId)
  if (drafting.data) return <PackDialog id={drafting.data.id} onClose={props.onClose} />

  return (
    <Dialog title="Start afresh from here" onClose={props.onClose}>
      <div className="stack">
        <p>{explanation} This one stays as it is.</p>
        <ErrorNotice error={drafting.error} />
        <div className="row end">
          <Button onClick={props.onClose}>Cancel</Button>
          <DraftButton drafting={drafting} />
        </div>
      </div>
    </Dialog>
  )
}
