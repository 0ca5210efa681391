import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import type { Published } from '../../../main/contract/index.ts'
import { IconButton } from '../../ui/button.tsx'
import { Notice } from '../../ui/notice.tsx'

const useLastPublished = create<{ published?: Published }>(() => ({}))

export function noteWarnings(published?: Published): void {
  useLastPublished.setState({ published })
}

/** What the last publish warned of, on the screen of the version that it made. */
export function PublishWarnings({ hash }: { hash: string }): ReactNode {
  const { published } = useLastPublished()
  if (published?.hash !== hash || published.warnings.length === 0) return null

  return (
    <Notice
      tone="plain"
      actions={<IconButton small icon={X} label="Dismiss" onClick={() => noteWarnings()} />}
    >
      {published.warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </Notice>
  )
}
