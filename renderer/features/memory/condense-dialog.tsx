import { RotateCcw } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Note, Written } from '../../../main/contract/index.ts'
import { useAction } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { toast } from '../../ui/toasts.tsx'
import { RevisionDiff } from './changes.tsx'
import { splitNoteId } from './note-ids.ts'

export function CondenseDialog({ note, onClose }: { note: Note; onClose: () => void }): ReactNode {
  const { id, revision } = note
  const { path } = splitNoteId(id)
  const condensing = useAction(() => call('notes.compact', { id, expectedRevision: revision }))

  if (condensing.data) {
    return (
      <Dialog wide title={`${path} is condensed`} onClose={onClose}>
        <Outcome written={condensing.data} onClose={onClose} />
      </Dialog>
    )
  }
  return (
    <Dialog title={`Condense ${path}?`} onClose={onClose}>
      <div className="stack">
        <p>
          A model will read the note and shorten it. You will see what changed, and can undo it.
        </p>
        <ErrorNotice error={condensing.error} />
        <div className="row end">
          <Button onClick={onClose}>{condensing.isPending ? 'Close' : 'Cancel'}</Button>
          <Button look="primary" busy={condensing.isPending} onClick={() => condensing.mutate()}>
            Condense
          </Button>
        </div>
      </div>
    </Dialog>
  )
}

function Outcome({ written, onClose }: { written: Written; onClose: () => void }): ReactNode {
  const { id, revision, previousRevision } = written
  const undoing = useAction(async () => {
    await call('notes.restore', {
      id,
      revision: previousRevision ?? '',
      expectedRevision: revision,
    })
    toast('Undone.')
    onClose()
  })

  return (
    <div className="stack">
      <RevisionDiff id={id} from={previousRevision} to={revision} />
      <ErrorNotice error={undoing.error} />
      <div className="row end">
        <Button icon={RotateCcw} busy={undoing.isPending} onClick={() => undoing.mutate()}>
          Undo
        </Button>
        <Button autoFocus look="primary" onClick={onClose}>
          Keep
        </Button>
      </div>
    </div>
  )
}
