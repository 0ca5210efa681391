import { type ReactNode, useState } from 'react'
import type { InboxItem } from '../../../main/contract/index.ts'
import { refresh, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { ActionDialog } from '../../ui/dialog.tsx'
import { Diff } from '../../ui/diff.tsx'
import { TextArea } from '../../ui/fields.tsx'
import { Fold, Verbatim } from '../../ui/fold.tsx'
import { Loaded } from '../../ui/states.tsx'
import './sync.css'

export function ConflictTexts({ id }: { id: string }): ReactNode {
  const read = useAnswer('inbox.read', { id })

  return (
    <Loaded query={read}>
      {({ texts, diff }) => (
        <>
          <div className="conflict-texts">
            <Side title="Mine" text={texts?.mine} />
            <Side title="Theirs" text={texts?.theirs} />
          </div>
          {diff && (
            <Fold title="From mine to theirs">
              <Diff diff={diff} />
            </Fold>
          )}
        </>
      )}
    </Loaded>
  )
}

function Side({ title, text }: { title: string; text: string | null | undefined }): ReactNode {
  return (
    <div>
      <strong>{title}</strong>
      {typeof text === 'string' ? <Verbatim value={text} /> : <p className="hint">No note.</p>}
    </div>
  )
}

export function ConflictEditor(props: { item: InboxItem; onClose: () => void }): ReactNode {
  const { id } = props.item
  const read = useAnswer('inbox.read', { id })
  const [typed, setTyped] = useState<string>()
  const text = typed ?? read.data?.texts?.mine ?? read.data?.texts?.theirs ?? undefined

  async function save(): Promise<void> {
    await call('inbox.answer', { id, answer: 'edit', text })
    await refresh('inbox.list')
  }

  return (
    <ActionDialog title="Settle the conflict" verb="Save" action={save} onClose={props.onClose}>
      <Loaded query={read}>
        {({ texts }) => (
          <>
            <Side title="Theirs" text={texts?.theirs} />
            <TextArea
              label="The note, as both computers will have it"
              rows={8}
              value={text}
              onText={setTyped}
            />
          </>
        )}
      </Loaded>
    </ActionDialog>
  )
}
