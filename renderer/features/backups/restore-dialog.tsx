import { type ReactNode, useState } from 'react'
import { CroftError, describeBytes } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { ActionDialog } from '../../ui/dialog.tsx'
import { SelectField, TextField } from '../../ui/fields.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { useSettled } from '../../ui/use-settled.ts'
import { FolderBrowser } from '../terminal/folder-browser.tsx'

interface RestoreProps {
  /** An archive, or a folder to look in. */
  path: string
  /** No other is offered. */
  isChosen?: boolean
  /** Whether the home is in use. */
  replace?: boolean
  onClose: () => void
}

export function RestoreDialog({ isChosen, replace, onClose, ...first }: RestoreProps): ReactNode {
  const [path, setPath] = useState(first.path)
  const [picked, setPicked] = useState('')
  const [passphrase, setPassphrase] = useState('')
  const settled = useSettled(path)
  const found = useAnswer(
    'backups.find',
    { path: settled },
    { enabled: settled !== '', once: true },
  )
  const archives = found.data?.archives ?? []
  const archive = archives.find((each) => each.path === picked) ?? archives[0]

  function restore(): Promise<unknown> {
    if (!archive || settled !== path)
      throw new CroftError('not_found', 'Choose a folder that has a backup in it.')
    return call('backups.restore', {
      path: archive.path,
      passphrase: passphrase || undefined,
      replace,
    })
  }

  return (
    <ActionDialog
      title="Restore from a backup"
      verb="Restore"
      danger={replace}
      action={restore}
      onClose={onClose}
    >
      <p className="soft">
        {replace
          ? 'Everyone’s things go back to how they were in the backup, at Croft’s next start. This home is set aside, not deleted.'
          : 'Choose the folder that holds your backups. Croft verifies the one you pick before it changes anything.'}
      </p>
      {!isChosen && <FolderBrowser path={path} onPath={setPath} isForAgents={false} />}
      <ErrorNotice error={found.error} />
      {found.data && !archive && <p className="hint">There is no backup here.</p>}
      {archive && (
        <SelectField
          label="Backup"
          value={archive.path}
          options={archives.map(({ path, name, bytes }) => ({
            value: path,
            title: `${name} (${describeBytes(bytes)})`,
          }))}
          onChoose={setPicked}
        />
      )}
      {archive?.encrypted && (
        <TextField label="Passphrase" type="password" value={passphrase} onText={setPassphrase} />
      )}
    </ActionDialog>
  )
}
