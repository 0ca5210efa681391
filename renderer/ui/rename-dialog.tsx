import { type ReactNode, useState } from 'react'
import { ActionDialog } from './dialog.tsx'
import { TextField } from './fields.tsx'

interface RenameDialogProps {
  title: string
  label?: string
  hint?: string
  /** What it is called now. */
  name: string
  maxLength: number
  rename: (name: string) => Promise<unknown>
  onClose: () => void
}

export function RenameDialog(props: RenameDialogProps): ReactNode {
  const { title, label = 'Name', hint, maxLength, rename, onClose } = props
  const [name, setName] = useState(props.name)

  return (
    <ActionDialog title={title} verb="Rename" action={() => rename(name)} onClose={onClose}>
      <TextField
        label={label}
        hint={hint}
        required
        autoFocus
        maxLength={maxLength}
        value={name}
        onText={setName}
      />
    </ActionDialog>
  )
}
