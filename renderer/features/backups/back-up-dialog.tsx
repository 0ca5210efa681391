import { type ReactNode, useState } from 'react'
import { backupLimits, type BackupStatus, CroftError } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'
import { ActionDialog } from '../../ui/dialog.tsx'
import { Switch, TextField } from '../../ui/fields.tsx'
import { FolderBrowser } from '../terminal/folder-browser.tsx'

interface BackUpProps {
  folder: string
  /** Given for the daily backups, and null while those are off. */
  daily?: BackupStatus['daily']
  onClose: () => void
}

export function BackUpDialog({ daily, onClose, ...first }: BackUpProps): ReactNode {
  const isDaily = daily !== undefined
  const [folder, setFolder] = useState(first.folder)
  const [keep, setKeep] = useState(String(daily?.keep ?? backupLimits.usuallyKept))
  const [encrypts, setEncrypts] = useState(daily?.encrypted ?? false)
  const [typed, setTyped] = useState('')
  const [again, setAgain] = useState('')

  function backUp(): Promise<unknown> {
    if (encrypts && typed !== again)
      throw new CroftError('invalid_input', 'The two passphrases differ.')
    const passphrase = encrypts && typed !== '' ? typed : undefined
    if (!isDaily) return call('backups.create', { folder, passphrase })
    return call('backups.setDaily', {
      folder,
      keep: Number(keep),
      passphrase: encrypts ? passphrase : null,
    })
  }

  return (
    <ActionDialog
      title={isDaily ? 'Back up every day' : 'Back up now'}
      verb={isDaily ? 'Save and back up' : 'Back up'}
      action={backUp}
      onClose={onClose}
    >
      <p className="soft">Choose a folder, best on another drive.</p>
      <FolderBrowser path={folder} onPath={setFolder} isForAgents={false} />
      {isDaily && (
        <TextField
          label="How many to keep"
          type="number"
          required
          min={1}
          max={backupLimits.mostKept}
          value={keep}
          onText={setKeep}
        />
      )}
      <Switch
        label="Encrypt with a passphrase"
        hint={
          encrypts
            ? 'Write it down. Nobody can open the backup without it.'
            : 'Otherwise whoever has the file can read everyone’s things, and API keys are left out.'
        }
        on={encrypts}
        onSwitch={setEncrypts}
      />
      {encrypts && (
        <>
          <TextField
            label="Passphrase"
            hint={daily?.encrypted && 'Leave it empty to keep the present one.'}
            type="password"
            required={!daily?.encrypted}
            minLength={backupLimits.shortestPassphrase}
            value={typed}
            onText={setTyped}
          />
          <TextField label="Once more" type="password" value={again} onText={setAgain} />
        </>
      )}
    </ActionDialog>
  )
}
