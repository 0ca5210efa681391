import { type ReactNode, useState } from 'react'
import type { Agent, Note } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { openNote, openVault } from '../../shell/navigation.ts'
import { ActionDialog } from '../../ui/dialog.tsx'
import { SelectField, TextField } from '../../ui/fields.tsx'
import { Loaded } from '../../ui/states.tsx'
import { useCurrentVault, vaultOptions } from './current-vault.ts'
import { noteDraftOf, setNoteDraft } from './note-drafts.ts'
import { noteIdFor, splitNoteId } from './note-ids.ts'

const pathHint = 'Such as memory/garden. Agents always see what is in core/, and look up the rest.'

interface NoteDialogProps {
  note: Note
  onClose: () => void
}

export function NewNoteDialog({
  agent,
  onClose,
}: {
  agent: Agent
  onClose: () => void
}): ReactNode {
  const listed = useAnswer('vaults.list', {})
  const [vault, setVault] = useState(useCurrentVault(agent))
  const [path, setPath] = useState('')

  async function create(): Promise<void> {
    const id = noteIdFor(vault, path)
    openNote((await call('notes.write', { id, text: '', expectedRevision: null })).id)
  }

  return (
    <ActionDialog title="New note" verb="Create" action={create} onClose={onClose}>
      <TextField label="Path" hint={pathHint} required value={path} onText={setPath} />
      <Loaded query={listed}>
        {({ vaults }) => (
          <SelectField
            label="In"
            value={vault}
            options={vaultOptions(vaults)}
            onChoose={setVault}
          />
        )}
      </Loaded>
    </ActionDialog>
  )
}

export function MoveNoteDialog({ note: { id, revision }, onClose }: NoteDialogProps): ReactNode {
  const from = splitNoteId(id)
  const [path, setPath] = useState(from.path)

  async function move(): Promise<void> {
    const to = noteIdFor(from.vault, path)
    if (to === id) return
    const moved = await call('notes.move', { id, to, expectedRevision: revision })

    if (!noteDraftOf(moved.id)) {
      setNoteDraft(moved.id, noteDraftOf(id))
      setNoteDraft(id, undefined)
    }
    openNote(moved.id)
  }

  return (
    <ActionDialog title="Move or rename" verb="Move" action={move} onClose={onClose}>
      <TextField label="Path" hint={pathHint} required value={path} onText={setPath} />
    </ActionDialog>
  )
}

export function DeleteNoteDialog({ note: { id, revision }, onClose }: NoteDialogProps): ReactNode {
  const { vault, path } = splitNoteId(id)

  async function remove(): Promise<void> {
    await call('notes.delete', { id, expectedRevision: revision })
    openVault(vault)
  }

  return (
    <ActionDialog title={`Delete ${path}?`} verb="Delete" danger action={remove} onClose={onClose}>
      <p>
        Agents will no longer see it, and may not write down again what it said. Its history stays,
        so it can be restored.
      </p>
    </ActionDialog>
  )
}
