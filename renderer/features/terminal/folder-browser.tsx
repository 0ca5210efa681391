import { Folder } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { Notice } from '../../ui/notice.tsx'
import { PathBrowser } from '../../ui/path-browser.tsx'
import { useSettled } from '../../ui/use-settled.ts'

interface FolderBrowserProps {
  /** Empty shows the person's home folder. */
  path: string
  recent?: string[]
  /** Whether to warn of a folder that cannot be granted. */
  isForAgents?: boolean
  onPath: (path: string) => void
}

export function FolderBrowser({ isForAgents = true, ...props }: FolderBrowserProps): ReactNode {
  const asked = { path: useSettled(props.path) || '~' }
  const { data, error } = useAnswer('terminals.browse', asked, { once: true, keepPrevious: true })
  const entries = data?.folders.map((folder) => ({ ...folder, icon: Folder })) ?? []

  return (
    <PathBrowser
      {...props}
      labels={{ field: 'Path', list: 'Folders' }}
      listing={data && { ...data, folder: data.path, entries }}
      error={error}
    >
      {isForAgents && props.path !== '' && !error && data?.refusal && (
        <Notice tone="attention">
          <p>This folder holds data that is closed to agents. Choose one inside it.</p>
        </Notice>
      )}
    </PathBrowser>
  )
}
