import type { ReactNode } from 'react'
import type { Note } from '../../../main/contract/index.ts'
import { hasCode } from '../../client/failures.ts'
import { goTo } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Fold } from '../../ui/fold.tsx'
import { ErrorNotice, Notice } from '../../ui/notice.tsx'
import { OutOfDate } from '../sync/out-of-date.tsx'
import { RevisionDiff } from './changes.tsx'
import type { NoteEditing } from './use-note-editing.ts'

interface NoticesProps {
  id: string
  note: Note | null
  editing: NoteEditing
}

/** Whatever a person should know before they rely on a note or save over it. */
export function NoteNotices({ id, note, editing }: NoticesProps): ReactNode {
  const { draft, conflicts, saving } = editing
  const explainedByConflict = conflicts && hasCode(saving.error, 'revision_conflict')

  const review = (
    <Button small onClick={() => goTo('inbox')}>
      Review it
    </Button>
  )
  return (
    <>
      {conflicts && <Conflict id={id} note={note} editing={editing} />}
      {!explainedByConflict && <ErrorNotice error={saving.error} />}
      {note?.heldEdit && (
        <Notice tone="attention" actions={review}>
          This file was changed outside Croft. Until you accept that, everyone sees the text below.
        </Notice>
      )}
      <OutOfDate why={note?.unvalidated} />
      {note?.problem && <Notice tone="attention">{note.problem}</Notice>}
      {!draft &&
        saving.data?.warnings.map((warning) => (
          <Notice key={warning} tone="attention">
            {warning}
          </Notice>
        ))}
    </>
  )
}

function Conflict({ id, note, editing: { draft, saving } }: NoticesProps): ReactNode {
  const revision = note?.revision ?? null

  const saveMine = (
    <Button small onClick={() => saving.mutate(revision)}>
      {note ? 'Save mine instead' : 'Save mine as the note'}
    </Button>
  )
  return (
    <div className="stack tight">
      <Notice tone="attention" actions={saveMine}>
        <p>This note was {note ? 'changed' : 'moved or deleted'} while you were editing.</p>
        <p className="hint">Your text is safe here, and the other version stays in the history.</p>
      </Notice>
      {note && (
        <Fold title="What changed meanwhile">
          <RevisionDiff id={id} from={draft?.base ?? null} to={revision} />
        </Fold>
      )}
    </div>
  )
}
