import { type ReactNode, useState } from 'react'
import type { SyncPause } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'
import { goTo } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { Notice } from '../../ui/notice.tsx'

const reasons: Record<SyncPause, string> = {
  erased: 'A note was erased for good here, and the remote still holds it.',
  rewritten: 'The remote’s history was rewritten. The inbox asks what this computer should do.',
}

export function Pause({ vault, paused }: { vault: string; paused: SyncPause }): ReactNode {
  const [isAsking, setAsking] = useState(false)

  return (
    <>
      <Notice tone="attention">
        <div className="stack tight">
          <p>Sync is paused. {reasons[paused]}</p>
          <div className="row wrap">
            {paused === 'rewritten' && (
              <Button small onClick={() => goTo('inbox')}>
                Open the inbox
              </Button>
            )}
            <Button small onClick={() => setAsking(true)}>
              Replace the remote’s history…
            </Button>
          </div>
        </div>
      </Notice>
      {isAsking && (
        <ActionDialog
          title="Replace the remote’s history?"
          verb="Replace it"
          danger
          action={() => call('sync.replace', { vault })}
          onClose={() => setAsking(false)}
        >
          <p>
            This computer’s history is pushed by force, and the branches of all other computers are
            deleted there. Each of them will pause, and offer to adopt this history while keeping
            its own changes.
          </p>
          <p className="hint">
            Changes that only the remote has, from a computer that is gone, are lost. Its server may
            keep the old commits until it prunes them.
          </p>
        </ActionDialog>
      )}
    </>
  )
}
