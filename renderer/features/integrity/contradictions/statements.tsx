import { type ReactNode, useState } from 'react'
import {
  type Contradiction,
  describeOrigin,
  entryLimits,
  type InboxItem,
  type Statement,
} from '../../../../main/contract/index.ts'
import { refresh } from '../../../client/queries.ts'
import { call } from '../../../client/runtime.ts'
import { openConversation, openNote } from '../../../shell/navigation.ts'
import { ActionDialog } from '../../../ui/dialog.tsx'
import { TextArea } from '../../../ui/fields.tsx'
import { Time } from '../../../ui/marks.tsx'
import './statements.css'

/** Both sides of a contradiction, and what taking each would do. */
export function Statements({ old, new: recent }: Contradiction): ReactNode {
  const isApproved = recent.scope !== undefined
  const whose = old.scope?.kind === 'household' ? ', for the whole household' : ''

  return (
    <>
      <div className="statements">
        <Side label="Old" statement={old} />
        <Side label="New" statement={recent} />
      </div>
      <p className="hint">
        {isApproved
          ? 'The one that you do not keep is retired, and stays in the history.'
          : `Taking the new one makes it the approved ${old.kind} in place of the old${whose}.`}
      </p>
    </>
  )
}

function Side({ label, statement }: { label: string; statement: Statement }): ReactNode {
  const { text, at, note, conversationId, scope, by } = statement
  const agent = scope ? scope.kind === 'agent' && scope.name : by

  return (
    <div className="statement" role="group" aria-label={label}>
      <strong className="hint">{label}</strong>
      <blockquote>{text}</blockquote>
      <p className="hint">
        {describeOrigin(statement)}
        {at && (
          <>
            {' · '}
            <Time at={at} />
          </>
        )}
      </p>
      <p className="hint row wrap">
        {conversationId && agent && (
          <button
            type="button"
            className="link"
            onClick={() => openConversation({ id: conversationId, agent })}
          >
            Open the conversation
          </button>
        )}
        {note && (
          <button type="button" className="link" onClick={() => openNote(note)}>
            Open the note
          </button>
        )}
      </p>
    </div>
  )
}

/** An agent's sentence seldom reads well as a fact just as it was said. */
export function RewordDialog(props: { item: InboxItem; onClose: () => void }): ReactNode {
  const { id, contradiction } = props.item
  const [text, setText] = useState(contradiction?.new.text ?? '')

  async function approve(): Promise<void> {
    await call('inbox.answer', { id, answer: 'edit', text })
    await refresh('inbox.list')
  }

  return (
    <ActionDialog
      title="Take the new one, in your words"
      verb="Approve"
      action={approve}
      onClose={props.onClose}
    >
      <TextArea
        label="What is true now"
        hint={`It takes the place of “${contradiction?.old.text ?? ''}”`}
        autoFocus
        required
        rows={3}
        maxLength={entryLimits.textCharacters}
        value={text}
        onText={setText}
      />
    </ActionDialog>
  )
}
