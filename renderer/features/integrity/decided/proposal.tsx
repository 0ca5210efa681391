import { type ReactNode, useState } from 'react'
import { entryLimits, type ProposedEntry } from '../../../../main/contract/index.ts'
import { refresh } from '../../../client/queries.ts'
import { call } from '../../../client/runtime.ts'
import { ActionDialog } from '../../../ui/dialog.tsx'
import { TextArea } from '../../../ui/fields.tsx'
import { EntryWords } from './entry-view.tsx'
import { kindWords, nounOf, scopeTitle } from './wording.ts'

export function Proposed({ proposed }: { proposed: ProposedEntry }): ReactNode {
  const { kind, scope, replaces } = proposed
  const { icon: Icon, title } = kindWords[kind]

  return (
    <div className="decided-row decided-proposed">
      <Icon />
      <div className="grow">
        <EntryWords {...proposed} />
        {replaces !== undefined && <p className="decided-text soft">In place of: {replaces}</p>}
        <p className="hint">
          {title} · {scopeTitle(scope)}
          {scope.kind === 'household' && ', who can all read it'}
        </p>
      </div>
    </div>
  )
}

interface EditorProps {
  id: string
  proposed: ProposedEntry
  onClose: () => void
}

export function ProposalEditor({ id, proposed, onClose }: EditorProps): ReactNode {
  const [text, setText] = useState(proposed.text)

  async function accept(): Promise<void> {
    await call('inbox.answer', { id, answer: 'edit', text })
    await refresh('inbox.list')
  }

  return (
    <ActionDialog
      title={`Edit this ${nounOf(proposed.kind)}`}
      verb="Accept as edited"
      action={accept}
      onClose={onClose}
    >
      <TextArea
        label={kindWords[proposed.kind].asks}
        required
        rows={4}
        maxLength={entryLimits.textCharacters}
        value={text}
        onText={setText}
      />
    </ActionDialog>
  )
}
