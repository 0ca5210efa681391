import { ArchiveRestore, ShieldCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Backup, describeBytes } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'
import { ActionDialog } from '../../ui/dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { Tag } from '../../ui/marks.tsx'
import { Menu } from '../../ui/menu.tsx'
import { toastFailure } from '../../ui/toasts.tsx'
import { moment } from '../../ui/wording.ts'
import { RestoreDialog } from './restore-dialog.tsx'

const kinds = { manual: 'By hand', daily: 'Daily', inherited: 'From before the restore' }

export function BackupRow({ backup }: { backup: Backup }): ReactNode {
  const { path, at, kind, bytes, encrypted, isThere, hasGaps, fault, verifiedAt } = backup
  const [dialog, setDialog] = useState<'verify' | 'restore' | null>(null)
  const [passphrase, setPassphrase] = useState('')
  const facts = [
    kinds[kind],
    describeBytes(bytes),
    encrypted && 'encrypted',
    verifiedAt && !fault && `verified ${moment(verifiedAt)}`,
  ]

  function close(): void {
    setDialog(null)
    setPassphrase('')
  }

  function verify(): void {
    if (encrypted) setDialog('verify')
    else call('backups.verify', { path }).catch(toastFailure)
  }

  return (
    <li className="row">
      <div className="grow">
        <strong>{moment(at)}</strong>{' '}
        <span className="soft">{facts.filter(Boolean).join(', ')}</span>
        <p className="hint">{path}</p>
        {fault && <p className="hint">{fault}</p>}
      </div>
      {!isThere && <Tag tone="attention">Not there</Tag>}
      {hasGaps && <Tag tone="attention">Incomplete</Tag>}
      {fault && <Tag tone="failure">Damaged</Tag>}
      <Menu
        label={`More for the backup from ${moment(at)}`}
        items={[
          { title: 'Verify', icon: ShieldCheck, run: verify },
          { title: 'Restore', icon: ArchiveRestore, danger: true, run: () => setDialog('restore') },
        ]}
      />

      {dialog === 'restore' && <RestoreDialog path={path} isChosen replace onClose={close} />}
      {dialog === 'verify' && (
        <ActionDialog
          title="Verify this backup"
          verb="Verify"
          action={() => call('backups.verify', { path, passphrase: passphrase || undefined })}
          onClose={close}
        >
          <TextField
            label="Passphrase"
            hint={kind === 'daily' && 'Leave it empty to use the stored one.'}
            type="password"
            autoFocus
            required={kind !== 'daily'}
            value={passphrase}
            onText={setPassphrase}
          />
        </ActionDialog>
      )}
    </li>
  )
}
