import { type ReactNode, useState } from 'react'
import type { SyncLink } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'
import { ActionDialog } from '../../ui/dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { Notice } from '../../ui/notice.tsx'

interface LinkProps {
  vault: string
  link: SyncLink | null
  onLinked: () => void
  onClose: () => void
}

export function LinkDialog({ vault, link, onLinked, onClose }: LinkProps): ReactNode {
  const [url, setUrl] = useState(link?.url ?? '')
  const [username, setUsername] = useState(link?.username ?? '')
  const [token, setToken] = useState('')
  const [label, setLabel] = useState(link?.label ?? '')
  const isWeb = /^\s*https?:/i.test(url)

  async function submit(): Promise<void> {
    await call('sync.link', {
      vault,
      url,
      label: label.trim() || undefined,
      automatic: link?.automatic,
      ...(isWeb && { username, token }),
    })
    onLinked()
  }

  return (
    <ActionDialog title="Link a remote" verb="Link and sync" action={submit} onClose={onClose}>
      <Notice tone="attention">
        Every note in this vault, and its whole history, will leave this computer. Whoever can read
        or change the remote can read or change them.
      </Notice>
      <TextField
        label="Address"
        hint={
          /^\s*http:/i.test(url)
            ? 'Over http, the notes and the token travel unencrypted.'
            : 'The https or ssh address of a private git repository, or the full path of a folder.'
        }
        required
        autoFocus
        value={url}
        onText={setUrl}
      />
      {isWeb && (
        <>
          <TextField label="User name" value={username} onText={setUsername} />
          <TextField label="Token or password" type="password" value={token} onText={setToken} />
        </>
      )}
      <TextField
        label="This computer’s label"
        placeholder="Its host name"
        value={label}
        onText={setLabel}
      />
    </ActionDialog>
  )
}
